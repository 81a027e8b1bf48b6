package org.siglake.datafile.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.zip.CRC32C;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.Util;

/**
 * Covers what Parquet leaves without a checksum at the end of a file. Other readers never look at
 * either part. Numbers are little-endian, checksums CRC-32C.
 *
 * <pre>
 * just before the footer      "SIGLSUM1", and the checksum of the footer (int)
 * siglake.index-checksums.v1  in base64, for each column chunk those of its offset index and
 *                             of its column index (int, int)
 * </pre>
 */
public final class FooterChecksum {
  static final String KEY = "siglake.index-checksums.v1";
  private static final byte[] MARK = "SIGLSUM1".getBytes(US_ASCII);
  private static final byte[] PARQUET = "PAR1".getBytes(US_ASCII);
  private static final int SEAL_BYTES = MARK.length + Integer.BYTES;
  private static final int TAIL_BYTES = Integer.BYTES + PARQUET.length;

  private FooterChecksum() {}

  public static void requireLength(long actual, long expected) throws IOException {
    if (actual != expected) {
      throw new IOException("it has %d bytes, not %d".formatted(actual, expected));
    }
  }

  /** The bytes of the footer. One without a checksum is another program's, and is believed. */
  public static ByteArrayInputStream readFooter(RangeReader file) throws IOException {
    byte[] tail = file.read(file.length() - TAIL_BYTES, TAIL_BYTES);
    int length = Footer.littleEndian(tail).getInt();
    long start = file.length() - TAIL_BYTES - length - SEAL_BYTES;
    if (length <= 0 || start < 0 || !holds(tail, Integer.BYTES, PARQUET)) {
      throw new IOException("it does not end as a Parquet file does");
    }
    // A length that is wrong must not be able to take all memory.
    if (length > Runtime.getRuntime().maxMemory() / 8) {
      throw new IOException("its footer is said to have %d bytes".formatted(length));
    }
    byte[] bytes = file.read(start, SEAL_BYTES + length);
    // A damaged length misses the mark, and may yet lead to bytes that parse.
    boolean ours = holds(bytes, 0, MARK) || new String(bytes, ISO_8859_1).contains(KEY);
    if (ours && Footer.littleEndian(bytes).getInt(MARK.length) != of(bytes, SEAL_BYTES, length)) {
      throw new IOException("the checksum of its footer does not match");
    }
    return new ByteArrayInputStream(bytes, SEAL_BYTES, length);
  }

  /** The checksums under a key of the footer: two for each column chunk, or none. */
  static IntBuffer listed(Map<String, String> properties, String key) {
    return Footer.littleEndian(Base64.getDecoder().decode(properties.getOrDefault(key, "")))
        .asIntBuffer();
  }

  /**
   * Adds the checksums to the end of a file: its page indexes, its footer and its last bytes.
   *
   * @param offset where that end starts in the file
   * @param entries gives further entries for the footer, from its column chunks
   */
  public static byte[] addTo(
      byte[] end, long offset, Function<List<ColumnChunk>, List<KeyValue>> entries)
      throws IOException {
    int length = Footer.littleEndian(end).getInt(end.length - TAIL_BYTES);
    int start = end.length - TAIL_BYTES - length;
    FileMetaData metadata = Util.readFileMetaData(new ByteArrayInputStream(end, start, length));
    List<ColumnChunk> chunks =
        metadata.getRow_groups().stream().flatMap(group -> group.getColumns().stream()).toList();
    byte[] value = new byte[chunks.size() * 2 * Integer.BYTES];
    ByteBuffer sums = Footer.littleEndian(value);
    for (ColumnChunk chunk : chunks) {
      sums.putInt(of(end, chunk.getOffset_index_offset() - offset, chunk.getOffset_index_length()));
      sums.putInt(of(end, chunk.getColumn_index_offset() - offset, chunk.getColumn_index_length()));
    }
    metadata.addToKey_value_metadata(
        new KeyValue(KEY).setValue(Base64.getEncoder().encodeToString(value)));
    entries.apply(chunks).forEach(metadata::addToKey_value_metadata);
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    Util.writeFileMetaData(metadata, written);
    byte[] footer = written.toByteArray();
    return Footer.littleEndian(new byte[start + SEAL_BYTES + footer.length + TAIL_BYTES])
        .put(end, 0, start)
        .put(MARK)
        .putInt(of(footer, 0, footer.length))
        .put(footer)
        .putInt(footer.length)
        .put(PARQUET)
        .array();
  }

  /** An index that is absent has no length, and no offset either. */
  static int of(byte[] bytes, long offset, int length) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, length == 0 ? 0 : Math.toIntExact(offset), length);
    return (int) checksum.getValue();
  }

  private static boolean holds(byte[] bytes, int offset, byte[] text) {
    return Arrays.equals(bytes, offset, offset + text.length, text, 0, text.length);
  }
}
