package org.siglake.mapping.frame;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.lucene.util.BytesRef;
import org.siglake.bytes.Bytes;
import org.siglake.bytes.QuickZstd;
import org.siglake.mapping.ArrowBatches;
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

  /** A frame that claims more is damaged, so rows that would compress better are stored plain. */
  private static final int MAX_RATIO = 1024;

  public FramePayload(byte[] content, int count, TimeRange times) {
    this(content, count, times, FrameKeys.NONE);
  }

  /** Compresses an Arrow IPC stream, which lies at the start of its array. */
  static FramePayload of(BytesRef arrow, int count, TimeRange times, FrameKeys keys) {
    byte[] compressed = QuickZstd.compress(arrow.bytes, arrow.length);
    boolean credible = (long) compressed.length * MAX_RATIO >= arrow.length;
    return new FramePayload(
        credible ? compressed : Arrays.copyOf(arrow.bytes, arrow.length), count, times, keys);
  }

  /** The Arrow IPC stream, which each call decompresses. */
  public byte[] arrow() {
    try {
      return isCompressed() ? Zstd.decompress(content, arrowBytes()) : content;
    } catch (ZstdException e) {
      throw new MalformedFrameException(e);
    }
  }

  /** The size of the keys and of the rows once they are decompressed. */
  public int plainBytes() {
    return keys.bytes() + arrowBytes();
  }

  private int arrowBytes() {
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
    byte[] arrow = FrameValidator.checked(this);
    return Optional.of(of(ArrowBatches.select(arrow, kept), kept.length, times, keys.select(kept)));
  }
}
