package org.siglake.datafile.parquet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Util;
import org.siglake.bytes.ByteBuilder;

/**
 * Covers what DuckDB believes of a column chunk: the headers of its pages, and its bloom filter.
 * Numbers are little-endian, checksums CRC-32C.
 *
 * <pre>
 * siglake.page-checksums.v1  in base64, for each column chunk that of the first 40 bytes of all its
 *                            pages, the dictionary first, and that of its bloom filter (int, int)
 * </pre>
 *
 * <p>An instance follows the pages of one file as they are written. Not thread-safe.
 */
public final class PageChecksums {
  public static final String KEY = "siglake.page-checksums.v1";

  /** No header of ours is longer. A page that is shorter counts whole. */
  private static final int HEAD_BYTES = 40;

  private final NavigableMap<Long, byte[]> heads = new TreeMap<>();
  private final ByteBuilder unparsed = new ByteBuilder();
  private long nextPage;

  /** Pages follow each other from here on. */
  void startPages(long offset) {
    nextPage = offset;
  }

  /** Takes the next bytes, which end at an offset of the file. */
  void add(byte[] bytes, int from, int to, long endOffset) throws IOException {
    long wanted = Math.min(to - from, endOffset - nextPage);
    if (wanted > 0) {
      unparsed.append(bytes, to - (int) wanted, to);
      parse(HEAD_BYTES);
    }
  }

  void endPages() throws IOException {
    parse(1);
  }

  private void parse(int leastBytes) throws IOException {
    byte[] bytes = unparsed.array();
    int end = unparsed.length();
    int at = 0;
    while (end - at >= leastBytes) {
      int taken = Math.min(HEAD_BYTES, end - at);
      ByteArrayInputStream head = new ByteArrayInputStream(bytes, at, taken);
      int length = Util.readPageHeader(head).getCompressed_page_size() + taken - head.available();
      heads.put(nextPage, Arrays.copyOfRange(bytes, at, at + Math.min(taken, length)));
      nextPage += length;
      at += length;
    }
    unparsed.clear().append(bytes, Math.min(at, end), end);
  }

  /**
   * The entry for the footer.
   *
   * @param end the last bytes of the file, which hold its bloom filters
   * @param offset where those start in the file
   */
  KeyValue entry(List<ColumnChunk> chunks, byte[] end, long offset) {
    byte[] value = new byte[chunks.size() * 2 * Integer.BYTES];
    ByteBuffer sums = Footer.littleEndian(value);
    for (ColumnChunk chunk : chunks) {
      ColumnMetaData column = chunk.getMeta_data();
      long start = Footer.start(column);
      CRC32C sum = new CRC32C();
      heads.subMap(start, start + column.getTotal_compressed_size()).values().forEach(sum::update);
      sums.putInt((int) sum.getValue());
      sums.putInt(
          FooterChecksum.of(
              end, column.getBloom_filter_offset() - offset, column.getBloom_filter_length()));
    }
    return new KeyValue(KEY).setValue(Base64.getEncoder().encodeToString(value));
  }

  /** Reads the start of each page of a chunk, unless the chunk has no checksums. */
  public static void verify(Footer.Chunk chunk, RangeReader file) throws IOException {
    Integer expected = chunk.headersChecksum();
    if (expected == null) {
      return;
    }
    List<PageLocation> pages =
        Util.readOffsetIndex(chunk.offsetIndex().read(file)).getPage_locations();
    CRC32C sum = new CRC32C();
    long dictionaryBytes = pages.get(0).getOffset() - chunk.start();
    if (dictionaryBytes > 0) {
      sum.update(file.read(chunk.start(), (int) Math.min(HEAD_BYTES, dictionaryBytes)));
    }
    for (PageLocation page : pages) {
      sum.update(file.read(page.getOffset(), Math.min(HEAD_BYTES, page.getCompressed_page_size())));
    }
    if (expected != (int) sum.getValue()) {
      throw new IOException(
          "the checksum of the page headers from byte %d on does not match"
              .formatted(chunk.start()));
    }
    if (chunk.bloom().length() > 0) {
      chunk.bloom().read(file).close();
    }
  }
}
