package org.siglake.retention;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStream;
import com.google.common.primitives.Ints;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.siglake.testing.DuckDb;

/** All the text that can be got out of a stored file: its bytes, and what they decode to. */
public final class StoredText {
  private static final Pattern HEX = Pattern.compile("(?:[0-9A-F]{2}){4,}+");

  private StoredText() {}

  public static String of(Path file) throws IOException {
    String bytes = new String(Files.readAllBytes(file), ISO_8859_1);
    StringBuilder text = new StringBuilder(bytes);
    String name = file.getFileName().toString();
    if (name.endsWith(".parquet")) {
      text.append(DuckDb.rows("SELECT * FROM " + DuckDb.parquet(List.of(file))));
    } else if (name.contains(".wal")) {
      String magic =
          new String(Ints.toByteArray(Integer.reverseBytes(Zstd.magicNumber())), ISO_8859_1);
      for (int at = bytes.indexOf(magic); at >= 0; at = bytes.indexOf(magic, at + 1)) {
        text.append(decompressed(bytes.substring(at)));
      }
    } else if (name.endsWith(".avro")) {
      try (DataFileStream<Object> records =
          new DataFileStream<>(Files.newInputStream(file), new GenericDatumReader<>())) {
        records.forEach(text::append);
      }
    } else if (name.endsWith(".json")) {
      // Iceberg writes the bounds of a column so.
      HEX.matcher(bytes)
          .results()
          .forEach(
              hex -> text.append(new String(HexFormat.of().parseHex(hex.group()), ISO_8859_1)));
    }
    return text.toString();
  }

  /** As much as can be read of the frame at the start, even if it is damaged. */
  private static String decompressed(String bytes) {
    ByteArrayOutputStream plain = new ByteArrayOutputStream();
    try (InputStream frame =
        new ZstdInputStream(new ByteArrayInputStream(bytes.getBytes(ISO_8859_1)))) {
      for (int next = frame.read(); next >= 0; next = frame.read()) {
        plain.write(next);
      }
      return plain.toString(ISO_8859_1);
    } catch (IOException pastItsEnd) {
      return plain.toString(ISO_8859_1);
    }
  }
}
