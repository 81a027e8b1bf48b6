package org.siglake.wal.format;

import java.time.Duration;
import java.time.Instant;
import org.siglake.mapping.TimeRange;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.model.Instants;

/**
 * What a segment holds, known without reading its frames.
 *
 * @param length the position just past the last frame
 * @param urgent whether a request is waiting for the segment to be committed
 * @param keyed whether any frame has keys
 * @param savedBytes how much longer it would be if its frames were not compressed
 */
public record SegmentSummary(
    Instant created,
    long length,
    long rows,
    TimeRange times,
    boolean urgent,
    boolean keyed,
    long savedBytes) {

  public static SegmentSummary empty(Instant created) {
    return new SegmentSummary(
        created, SegmentFormat.HEADER_BYTES, 0, TimeRange.EMPTY, false, false, 0);
  }

  public boolean isOlderThan(Duration age, Instant now) {
    return Instants.hasPassed(age, created, now);
  }

  public SegmentSummary plus(FramePayload frame, long bytes) {
    return new SegmentSummary(
        created,
        length + bytes,
        rows + frame.count(),
        times.span(frame.times()),
        urgent,
        keyed || !frame.keys().isEmpty(),
        savedBytes + savedBytes(frame));
  }

  /** Its length if it were not compressed, which is what its rows cost to map and to hold. */
  public long plainLength() {
    return length + savedBytes;
  }

  static int savedBytes(FramePayload frame) {
    return Math.max(0, frame.plainBytes() - frame.bytes());
  }

  public SegmentSummary asUrgent() {
    return new SegmentSummary(created, length, rows, times, true, keyed, savedBytes);
  }
}
