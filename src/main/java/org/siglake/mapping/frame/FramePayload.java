package org.siglake.mapping.frame;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.siglake.mapping.ArrowBatches;
import org.siglake.mapping.TimeRange;

/**
 * Rows on their way from a request to a table: what one frame of the WAL holds.
 *
 * @param arrow one Arrow IPC stream, in the layout of {@link DocumentEncoder} or of {@link
 *     EventEncoder}
 * @param times {@link TimeRange#ALL} for documents, whose times only a mapping can tell
 */
@SuppressWarnings("ArrayRecordComponent")
public record FramePayload(byte[] arrow, int count, TimeRange times, FrameKeys keys) {
  public static final int BATCH_ROWS = 2048;
  private static final int BATCH_BYTES = 1024 * 1024;

  public FramePayload(byte[] arrow, int count, TimeRange times) {
    this(arrow, count, times, FrameKeys.NONE);
  }

  /** Whether so many rows or bytes are as much as should be handled in one piece. */
  public static boolean fillsBatch(int rows, long bytes) {
    return rows >= BATCH_ROWS || bytes >= BATCH_BYTES;
  }

  public static int count(List<FramePayload> frames) {
    return frames.stream().mapToInt(FramePayload::count).sum();
  }

  /** The size of the keys and the rows. */
  public int bytes() {
    return keys.bytes() + arrow.length;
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
    FrameValidator.check(this);
    return Optional.of(
        new FramePayload(ArrowBatches.select(arrow, kept), kept.length, times, keys.select(kept)));
  }
}
