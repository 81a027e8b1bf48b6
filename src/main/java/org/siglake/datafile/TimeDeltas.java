package org.siglake.datafile;

import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.factory.ValuesWriterFactory;
import org.siglake.platform.ByteBuilder;

/**
 * Writes a page of rising times in Parquet's {@code DELTA_BINARY_PACKED}, with each gap as it is
 * and in whole bytes. Logs have few different gaps, which zstd then finds; packed as tightly as
 * Parquet's own writer does, they take twice the room. Not thread-safe.
 */
final class TimeDeltas extends ValuesWriter {
  static final ValuesWriterFactory FACTORY =
      new ValuesWriterFactory() {
        @Override
        public void initialize(ParquetProperties properties) {}

        @Override
        public ValuesWriter newValuesWriter(ColumnDescriptor column) {
          return new TimeDeltas();
        }
      };

  private static final int MINIBLOCK = 32;
  private static final int MINIBLOCKS = 4;
  private static final int BLOCK = MINIBLOCK * MINIBLOCKS;

  private long[] times = new long[BLOCK];
  private int count;

  @Override
  public void writeLong(long time) {
    if (count == times.length) {
      times = Arrays.copyOf(times, 2 * count);
    }
    times[count++] = time;
  }

  @Override
  public BytesInput getBytes() {
    ByteBuilder blocks = new ByteBuilder();
    for (int block = 1; block < count; block += BLOCK) {
      // The least gap, which every other is added to, and then the width of each miniblock.
      int widths = blocks.append(0).length();
      blocks.append(new byte[MINIBLOCKS]);
      for (int i = 0; i < MINIBLOCKS && block + i * MINIBLOCK < count; i++) {
        int bytes = appendMiniblock(block + i * MINIBLOCK, blocks);
        blocks.array()[widths + i] = (byte) (bytes * Byte.SIZE);
      }
    }
    return BytesInput.concat(
        BytesInput.fromUnsignedVarInt(BLOCK),
        BytesInput.fromUnsignedVarInt(MINIBLOCKS),
        BytesInput.fromUnsignedVarInt(count),
        BytesInput.fromZigZagVarLong(count == 0 ? 0 : times[0]),
        BytesInput.from(blocks.array(), 0, blocks.length()));
  }

  /** Returns the bytes that each gap took. */
  private int appendMiniblock(int first, ByteBuilder target) {
    long bits = 0;
    for (int i = first; i < first + MINIBLOCK; i++) {
      bits |= gapBefore(i);
    }
    int bytes = BytesUtils.paddedByteCountFromBits(Long.SIZE - Long.numberOfLeadingZeros(bits));
    for (int i = first; i < first + MINIBLOCK; i++) {
      for (int shift = 0; shift < bytes * Byte.SIZE; shift += Byte.SIZE) {
        target.append((int) (gapBefore(i) >>> shift));
      }
    }
    return bytes;
  }

  private long gapBefore(int index) {
    return index < count ? times[index] - times[index - 1] : 0;
  }

  @Override
  public Encoding getEncoding() {
    return Encoding.DELTA_BINARY_PACKED;
  }

  @Override
  public void reset() {
    count = 0;
  }

  @Override
  public long getBufferedSize() {
    return (long) count * Long.BYTES;
  }

  @Override
  public long getAllocatedSize() {
    return (long) times.length * Long.BYTES;
  }

  @Override
  public String memUsageString(String prefix) {
    return prefix + " " + getAllocatedSize();
  }
}
