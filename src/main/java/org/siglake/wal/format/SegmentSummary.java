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
 */
public record SegmentSummary(
    Instant created, long length, long rows, TimeRange times, boolean urgent, boolean keyed) {

  public static SegmentSummary empty(Instant created) {
    return new SegmentSummary(
        created, SegmentFormat.HEADER_BYTES, 0, TimeRange.EMPTY, false, false);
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
        keyed || !frame.keys().isEmpty());
  }

  public SegmentSummary asUrgent() {
    return new SegmentSummary(created, length, rows, times, true, keyed);
  }
}
