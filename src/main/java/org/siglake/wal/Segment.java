package org.siglake.wal;

import java.time.Instant;
import java.util.BitSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.siglake.wal.format.Salvage;
import org.siglake.wal.format.SegmentFormat;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.SegmentSummary;

/**
 * The frames of a segment from one position to another: all of a sealed one, or as much of an
 * active one as had been written at some moment, less what a {@link Frontier} has passed.
 *
 * @param salvage which frames are left, if the segment is known to be damaged
 * @param repeats the rows that a reader passes over, by the position of their frame
 */
public record Segment(
    Lane lane,
    SegmentId id,
    SegmentSummary summary,
    long start,
    long rows,
    @Nullable Salvage salvage,
    Map<Long, BitSet> repeats) {

  public Segment(Lane lane, SegmentId id, SegmentSummary summary) {
    this(lane, id, summary, SegmentFormat.HEADER_BYTES, summary.rows(), null, Map.of());
  }

  /** A damaged segment. It keeps its length, and is urgent, so that it is set aside at once. */
  static Segment salvaged(Lane lane, SegmentId id, Salvage salvage, Instant created) {
    SegmentSummary intact = salvage.summary(created);
    SegmentSummary summary =
        new SegmentSummary(
            created,
            salvage.length(),
            intact.rows(),
            intact.times(),
            true,
            intact.keyed(),
            intact.savedBytes());
    return new Segment(
        lane, id, summary, SegmentFormat.HEADER_BYTES, summary.rows(), salvage, Map.of());
  }

  public long end() {
    return summary.length();
  }

  /** About what its frames would take if they were not compressed. */
  public long plainBytes() {
    return plainBytes(start, end());
  }

  /** The same for those between two positions. */
  public long plainBytes(long from, long to) {
    double saved = (double) (summary.plainLength() - end());
    return to
        - from
        + (long) (saved * (double) (to - from) / Math.max(1, end() - SegmentFormat.HEADER_BYTES));
  }

  /** Whether damage has taken rows from between the two positions. */
  public boolean lacksRows() {
    return salvage != null && salvage.losesRows(start, end());
  }

  /** Whether a reader comes to an intact frame at a position. */
  public boolean hasFrame(long position) {
    return position >= start
        && position < end()
        && (salvage == null || salvage.nextFrame(position) == position);
  }

  public Segment withRepeats(Map<Long, BitSet> found) {
    return new Segment(lane, id, summary, start, rows, salvage, found);
  }

  /** From a frame on, before which the segment was written with so many rows. */
  Segment from(long position, long rowsBefore) {
    long left = salvage == null ? Math.max(0, rows - rowsBefore) : salvage.rows(position, end());
    return new Segment(lane, id, summary, position, left, salvage, repeats);
  }

  /** Cut short at a frame, before which the segment was written with so many rows. */
  Segment upTo(long position, long rowsBefore) {
    SegmentSummary part =
        new SegmentSummary(
            summary.created(),
            position,
            rowsBefore,
            summary.times(),
            summary.urgent(),
            summary.keyed(),
            summary.savedBytes() * position / end());
    long left =
        salvage == null ? rows - (summary.rows() - rowsBefore) : salvage.rows(start, position);
    return new Segment(lane, id, part, start, left, salvage, repeats);
  }
}
