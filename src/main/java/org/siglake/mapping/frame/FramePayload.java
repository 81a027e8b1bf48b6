package org.siglake.mapping.frame;

import com.github.luben.zstd.Zstd;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;
import org.siglake.bytes.Bytes;
import org.siglake.bytes.QuickZstd;
import org.siglake.bytes.Scratch;
import org.siglake.mapping.TimeRange;

/**
 * Rows on their way from a request to a table: what one frame of the WAL holds.
 *
 * @param content one Arrow IPC stream, in the layout of {@link DocumentEncoder} or of {@link
 *     EventEncoder}, or a zstd frame that holds it
 * @param times {@link TimeRange#ALL} for documents, whose times only a mapping can tell
 */
@SuppressWarnings("ArrayRecordComponent")
public record FramePayload(byte[] content, int count, TimeRange times, FrameKeys keys) {
  public static final int BATCH_ROWS = 2048;
  private static final int BATCH_BYTES = 1024 * 1024;
  private static final int ROOM_FOR_METADATA = 4096;

  /** A frame that claims more is damaged, so rows that would compress better are stored plain. */
  private static final int MAX_RATIO = 1024;

  public FramePayload(byte[] content, int count, TimeRange times) {
    this(content, count, times, FrameKeys.NONE);
  }

  static FramePayload of(VectorSchemaRoot batch, TimeRange times, FrameKeys keys) {
    int buffers = batch.getFieldVectors().stream().mapToInt(FieldVector::getBufferSize).sum();
    try (Scratch room = new Scratch(buffers + ROOM_FOR_METADATA);
        var stream = new SeekableInMemoryByteChannel(room.array());
        ArrowStreamWriter writer = new ArrowStreamWriter(batch, null, stream)) {
      writer.writeBatch();
      writer.end();
      int length = (int) stream.position();
      byte[] compressed = QuickZstd.compress(stream.array(), length);
      boolean credible = (long) compressed.length * MAX_RATIO >= length;
      return new FramePayload(
          credible ? compressed : Arrays.copyOf(stream.array(), length),
          batch.getRowCount(),
          times,
          keys);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes the Arrow IPC stream to a place that has room for {@link #arrowBytes}. */
  ByteBuffer unpack(byte[] target, int offset) {
    long length = arrowBytes();
    if (isCompressed()) {
      length = Zstd.decompressByteArray(target, offset, arrowBytes(), content, 0, content.length);
    } else {
      System.arraycopy(content, 0, target, offset, content.length);
    }
    return ByteBuffer.wrap(target).slice(offset, (int) length);
  }

  /** The size of the keys and of the rows once they are decompressed. */
  public int plainBytes() {
    return keys.bytes() + arrowBytes();
  }

  int arrowBytes() {
    long claimed = isCompressed() ? Zstd.getFrameContentSize(content) : content.length;
    return Ints.saturatedCast(
        Longs.constrainToRange(claimed, 0, (long) content.length * MAX_RATIO));
  }

  private boolean isCompressed() {
    return content.length > 0 && (int) Bytes.word(content, 0) == Zstd.magicNumber();
  }

  /** Whether so many rows or bytes are as much as should be handled in one piece. */
  public static boolean fillsBatch(int rows, long bytes) {
    return rows >= BATCH_ROWS || bytes >= BATCH_BYTES;
  }

  public static int count(List<FramePayload> frames) {
    return frames.stream().mapToInt(FramePayload::count).sum();
  }

  /** The size of the keys and the rows as they are stored. */
  public int bytes() {
    return keys.bytes() + content.length;
  }

  /** The frame less some of its rows, unless none is left. */
  public Optional<FramePayload> without(BitSet removed) {
    if (removed.isEmpty()) {
      return Optional.of(this);
    }
    int[] kept = IntStream.range(0, count).filter(row -> !removed.get(row)).toArray();
    if (kept.length == 0) {
      return Optional.empty();
    }
    try (UnpackedFrames unpacked = new UnpackedFrames(List.of(this));
        BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot batch = unpacked.frames().get(0).toArrow(kept, allocator)) {
      return Optional.of(of(batch, times, keys.select(kept)));
    }
  }
}
