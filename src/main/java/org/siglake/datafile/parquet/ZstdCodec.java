package org.siglake.datafile.parquet;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.IOException;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.CapacityByteArrayOutputStream;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * Compresses Parquet pages, as a stream, so that a huge one is never copied whole. Parquet's own
 * codecs would bring all of Hadoop. Not thread-safe.
 */
public final class ZstdCodec implements BytesInputCompressor {

  private static final int FIRST_SLAB_BYTES = 4096;

  private static final int NUMBERS_LEVEL = 3;

  /**
   * Shorter matches in text are mostly chance among the digits of ids, and cost more than they
   * save.
   */
  private static final int SHORTEST_TEXT_MATCH = 7;

  private final int textLevel;
  private boolean text;

  public ZstdCodec(int textLevel) {
    this.textLevel = textLevel;
  }

  /** Says what the next pages hold. */
  public void expect(ColumnValues values) {
    text = values.longestValue() > 0;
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

  @Override
  public BytesInput compress(BytesInput page) throws IOException {
    CapacityByteArrayOutputStream compressed =
        new CapacityByteArrayOutputStream(
            FIRST_SLAB_BYTES, ColumnEncoder.PAGE_BYTES, HeapByteBufferAllocator.getInstance());
    try (ZstdOutputStreamNoFinalizer zstd =
        new ZstdOutputStreamNoFinalizer(
            CloseShieldOutputStream.wrap(compressed),
            RecyclingBufferPool.INSTANCE,
            text ? textLevel : NUMBERS_LEVEL)) {
      // DuckDB does not look at a page's CRC, but its zstd does check a frame.
      zstd.setChecksum(true);
      if (text) {
        zstd.setMinMatch(SHORTEST_TEXT_MATCH);
      }
      page.writeAllTo(zstd);
    }
    return BytesInput.from(compressed);
  }

  @Override
  public CompressionCodecName getCodecName() {
    return CompressionCodecName.ZSTD;
  }

  @Override
  public void release() {}
}
