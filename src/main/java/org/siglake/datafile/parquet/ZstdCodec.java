package org.siglake.datafile.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdException;
import com.google.common.base.Preconditions;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.siglake.bytes.ByteBuilder;
import org.siglake.bytes.Scratch;
import org.siglake.datafile.WriteOptions;

/**
 * Compresses Parquet pages, for any number of files that one thread writes. Parquet's own codecs
 * would bring all of Hadoop. Not thread-safe.
 */
public final class ZstdCodec implements BytesInputCompressor, AutoCloseable {
  private static final int QUICK_LEVEL = 1;

  /** It takes four times as long. */
  private static final int THOROUGH_LEVEL = 8;

  /**
   * Shorter matches in text are mostly chance among the digits of ids, and cost more than they
   * save.
   */
  private static final int SHORTEST_TEXT_MATCH = 7;

  private static final int PAGES_PER_TRIAL = 64;

  private final ZstdCompressCtx forText = new ZstdCompressCtx();
  private final ZstdCompressCtx forTextThoroughly = new ZstdCompressCtx();
  private final ZstdCompressCtx forNumbers = new ZstdCompressCtx();
  private final Scratch inputRoom = new Scratch(0);
  private final Scratch outputRoom = new Scratch(0);
  private final ByteBuilder input = inputRoom.builder();
  private final ByteBuilder output = outputRoom.builder();
  private final WriteOptions.Effort effort;
  private final Multiset<ColumnDescriptor> textPages = HashMultiset.create();
  private final Map<ColumnDescriptor, Content> texts = new HashMap<>();
  private Content content = Content.TEXT;

  private enum Content {
    TEXT,
    /** Text that is worth the time of a harder look. */
    REPETITIVE_TEXT,
    NUMBERS
  }

  public ZstdCodec(WriteOptions.Effort effort) {
    this.effort = effort;
    // DuckDB does not look at a page's CRC, but its zstd does check a frame.
    forText.setChecksum(true).setLevel(QUICK_LEVEL).setMinMatch(SHORTEST_TEXT_MATCH);
    forTextThoroughly.setChecksum(true).setLevel(THOROUGH_LEVEL).setMinMatch(SHORTEST_TEXT_MATCH);
    // A smaller table and half as many tries save a fifth of the time, for 1.5% of the size.
    forTextThoroughly.setHashLog(17).setSearchLog(3);
    forNumbers.setChecksum(true).setLevel(QUICK_LEVEL);
  }

  /** Where each page must be put together. */
  ByteBuilder input() {
    return input;
  }

  /**
   * Says that the page at hand holds a column's text. Now and then it tries both levels on that.
   */
  void expectText(ColumnDescriptor column) {
    if (effort == WriteOptions.Effort.THOROUGH && textPages.add(column, 1) % PAGES_PER_TRIAL == 0) {
      boolean savesATenth =
          10L * compressAs(Content.REPETITIVE_TEXT) <= 9L * compressAs(Content.TEXT);
      texts.put(column, savesATenth ? Content.REPETITIVE_TEXT : Content.TEXT);
    }
    content = texts.getOrDefault(column, Content.TEXT);
  }

  /** Says that the page at hand holds numbers. */
  void expectNumbers() {
    content = Content.NUMBERS;
  }

  /** Decompresses a frame, which must give exactly so many bytes, to the start of the target. */
  public static void decompress(byte[] source, int offset, int length, byte[] target, int expected)
      throws IOException {
    try {
      if (Zstd.decompressByteArray(target, 0, expected, source, offset, length) != expected) {
        throw new IOException("a page is shorter than its header says");
      }
    } catch (ZstdException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** The result lasts until the next call. */
  @Override
  public BytesInput compress(BytesInput page) {
    Preconditions.checkArgument(page.size() == input.length(), "The page lies elsewhere");
    return BytesInput.from(output(), 0, compressAs(content));
  }

  private int compressAs(Content kind) {
    ZstdCompressCtx zstd =
        switch (kind) {
          case TEXT -> forText;
          case REPETITIVE_TEXT -> forTextThoroughly;
          case NUMBERS -> forNumbers;
        };
    byte[] target = output();
    return zstd.compressByteArray(target, 0, target.length, input.array(), 0, input.length());
  }

  private byte[] output() {
    return output.setLength(Math.toIntExact(Zstd.compressBound(input.length()))).array();
  }

  @Override
  public CompressionCodecName getCodecName() {
    return CompressionCodecName.ZSTD;
  }

  @Override
  public void release() {}

  @Override
  public void close() {
    forText.close();
    forTextThoroughly.close();
    forNumbers.close();
    inputRoom.close();
    outputRoom.close();
  }
}
