package org.siglake.storage.warehouse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.Failures;

/**
 * Gives Iceberg's own files the checksum that they lack. Without one a flipped bit changes a bound
 * or a watermark, and Avro takes a file that is cut short for one with fewer entries.
 *
 * <p>It is the file's first entry, which other readers pass over: a key of the JSON object, or of
 * Avro's header. Its value is the CRC-32C of all that follows the entry, in hexadecimal. A file
 * without one is another program's, and is believed.
 */
public final class MetadataChecksums {
  public static final String JSON_KEY = "siglake-crc32c";
  public static final String AVRO_KEY = "siglake.crc32c";

  private static final int DIGITS = 8;

  /** A start that differs from ours in no more bits than this was ours. */
  private static final int FLIPPED_BITS = 8;

  private enum Format {
    JSON(".metadata.json", "{", "\"" + JSON_KEY + "\":\"", "\","),
    /** A block of one entry, and the lengths of its key and its value, in Avro's numbers. */
    AVRO(".avro", "Obj\001", "\002\034" + AVRO_KEY + "\020", "");

    final String suffix;
    final String start;
    final String key;
    final String end;

    Format(String suffix, String start, String key, String end) {
      this.suffix = suffix;
      this.start = start;
      this.key = key;
      this.end = end;
    }

    static Optional<Format> of(String location) {
      return Stream.of(values())
          .filter(
              format ->
                  location.endsWith(format.suffix) && !location.endsWith(".gz" + format.suffix))
          .findFirst();
    }

    int entryBytes() {
      return key.length() + DIGITS + end.length();
    }

    /** All that comes before the rest of a file. */
    byte[] head(byte[] file, int rest) {
      CRC32C checksum = new CRC32C();
      checksum.update(file, rest, file.length - rest);
      String digits = HexFormat.of().toHexDigits((int) checksum.getValue());
      return (start + key + digits + end).getBytes(ISO_8859_1);
    }

    boolean isIntact(byte[] file) {
      int rest = start.length() + entryBytes();
      if (file.length <= rest) {
        return false;
      }
      byte[] head = head(file, rest);
      int differences =
          IntStream.range(0, start.length() + key.length())
              .map(i -> Integer.bitCount((head[i] ^ file[i]) & 0xff))
              .sum();
      int compared = differences <= FLIPPED_BITS ? rest : start.length();
      return Arrays.equals(file, 0, compared, head, 0, compared);
    }
  }

  private MetadataChecksums() {}

  static InputFile verifying(InputFile file) {
    return Format.of(file.location())
        .<InputFile>map(format -> new Input(file, format))
        .orElse(file);
  }

  static OutputFile adding(OutputFile file) {
    return Format.of(file.location())
        .<OutputFile>map(format -> new Output(file, format))
        .orElse(file);
  }

  private record Input(InputFile file, Format format) implements InputFile {
    @Override
    public SeekableInputStream newStream() {
      byte[] bytes;
      try (InputStream in = file.newStream()) {
        bytes = in.readAllBytes();
      } catch (NotFoundException e) {
        throw unreadable("it is missing, or cannot be opened", e);
      } catch (IOException e) {
        throw Failures.outage(e)
            .<RuntimeException>map(outage -> outage)
            .orElseGet(() -> unreadable("its storage fails", e));
      }
      if (!format.isIntact(bytes)) {
        throw unreadable("it is cut short or damaged", null);
      }
      return new InMemoryInputFile(location(), bytes).newStream();
    }

    /** After any other exception, Iceberg goes on asking for a minute and a half. */
    private NotFoundException unreadable(String problem, @Nullable Exception cause) {
      String message =
          "Cannot read the table's file %s: %s. \"siglake check\" says what to do."
              .formatted(Warehouse.fileKey(location()).name(), problem);
      return new NotFoundException(
          ErrorCode.INTERNAL.error(new IOException(problem, cause), message), "%s", message);
    }

    @Override
    public long getLength() {
      return file.getLength();
    }

    @Override
    public String location() {
      return file.location();
    }

    @Override
    public boolean exists() {
      return file.exists();
    }
  }

  private record Output(OutputFile file, Format format) implements OutputFile {
    @Override
    public PositionOutputStream create() {
      return new Draft(file.create(), format);
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return new Draft(file.createOrOverwrite(), format);
    }

    @Override
    public String location() {
      return file.location();
    }

    @Override
    public InputFile toInputFile() {
      return new Input(file.toInputFile(), format);
    }
  }

  /** Holds a file until it is complete, as its checksum comes first. */
  private static final class Draft extends PositionOutputStream {
    private final OutputStream target;
    private final Format format;
    private final ByteArrayOutputStream content = new ByteArrayOutputStream();
    private boolean closed;

    Draft(OutputStream target, Format format) {
      this.target = target;
      this.format = format;
    }

    /** With the entry, since a manifest list records each manifest's length. */
    @Override
    public long getPos() {
      return (long) content.size() + format.entryBytes();
    }

    @Override
    public void write(int value) {
      content.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      content.write(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
      if (!closed) {
        closed = true;
        try (target) {
          byte[] bytes = content.toByteArray();
          int rest = Math.min(format.start.length(), bytes.length);
          target.write(format.head(bytes, rest));
          target.write(bytes, rest, bytes.length - rest);
        }
      }
    }
  }
}
