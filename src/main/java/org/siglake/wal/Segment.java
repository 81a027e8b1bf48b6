package org.siglake.wal;

/**
 * The frames of a segment from one position to another: all of a sealed one, or as much of an
 * active one as had been written at some moment, less what a {@link Frontier} has passed.
 */
public record Segment(Lane lane, SegmentId id, SegmentSummary summary, long start, long rows) {
  Segment(Lane lane, SegmentId id, SegmentSummary summary) {
    this(lane, id, summary, SegmentFormat.HEADER_BYTES, summary.rows());
  }

  public long end() {
    return summary.length();
  }

  /** Cut short at a frame, before which the whole segment has so many rows. */
  Segment upTo(long position, long rowsBefore) {
    SegmentSummary part =
        new SegmentSummary(
            summary.created(), position, rowsBefore, summary.times(), summary.urgent());
    return new Segment(lane, id, part, start, rows - (summary.rows() - rowsBefore));
  }
}
