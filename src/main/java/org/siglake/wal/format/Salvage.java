package org.siglake.wal.format;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.siglake.mapping.TimeRange;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.model.Sorted;

/**
 * Where the intact frames of a damaged segment lie. Nothing is rewritten, so each position that a
 * fence or a commit has noted stays true, and every process finds the same frames.
 *
 * @param header the segment's header, unless that is damaged
 * @param length where the segment ends, or ended before it was cut short
 */
public record Salvage(Optional<SegmentSummary> header, long length, List<Intact> frames) {

  public record Intact(
      long start, long end, int rows, TimeRange times, boolean keyed, int savedBytes) {}

  /** Reads a file through. An error of the disk is passed on, and never taken for damage. */
  public static Salvage of(RandomAccessFile file, Optional<SegmentSummary> header)
      throws IOException {
    long size = file.length();
    Optional<SegmentSummary> trusted = header.filter(summary -> summary.length() >= size);
    long length =
        trusted.map(SegmentSummary::length).orElse(Math.max(size, SegmentFormat.HEADER_BYTES));
    List<Intact> frames = new ArrayList<>();
    long position = SegmentFormat.HEADER_BYTES;
    while (position < size) {
      Frame frame = SegmentFormat.readFrame(file, position, size).orElse(null);
      long next =
          frame == null
              ? SegmentFormat.skipDamagedFrame(file, position, size, length)
              : position + frame.length();
      if (frame != null) {
        FramePayload rows = frame.rows();
        frames.add(
            new Intact(
                position,
                next,
                rows.count(),
                rows.times(),
                !rows.keys().isEmpty(),
                SegmentSummary.savedBytes(rows)));
      }
      position = next;
    }
    return new Salvage(trusted, length, List.copyOf(frames));
  }

  public boolean isWhole() {
    return header.isPresent() && !losesRows(SegmentFormat.HEADER_BYTES, length);
  }

  /** The intact frames, in a segment that ends with the last of them. */
  public SegmentSummary summary(Instant created) {
    return new SegmentSummary(
        created,
        frames.isEmpty() ? SegmentFormat.HEADER_BYTES : frames.get(frames.size() - 1).end(),
        rows(0, length),
        frames.stream().map(Intact::times).reduce(TimeRange.EMPTY, TimeRange::span),
        false,
        frames.stream().anyMatch(Intact::keyed),
        frames.stream().mapToLong(Intact::savedBytes).sum());
  }

  public long rows(long start, long end) {
    return within(start, end).mapToLong(Intact::rows).sum();
  }

  /** A file without a header or a frame tells nothing of what it held. */
  public boolean losesRows(long start, long end) {
    return (header.isEmpty() && frames.isEmpty())
        || within(start, end).mapToLong(frame -> frame.end() - frame.start()).sum() < end - start;
  }

  /** Where the first intact frame at or after a position starts. */
  public long nextFrame(long position) {
    int next = Sorted.countBelow(i -> frames.get(i).start(), frames.size(), position);
    return next < frames.size() ? frames.get(next).start() : length;
  }

  /** Nobody can tell without a header, or with one that recovery made from the intact frames. */
  public Optional<Long> lostRows() {
    return header.map(whole -> whole.rows() - rows(0, length)).filter(lost -> lost > 0);
  }

  /** What the damage costs, as a clause. */
  public String loss() {
    long saved = rows(0, length);
    if (!losesRows(SegmentFormat.HEADER_BYTES, length)) {
      return "its header is unreadable, and its %d rows are intact".formatted(saved);
    }
    return lostRows()
        .map(lost -> "%d of its %d rows are lost".formatted(lost, lost + saved))
        .orElse("%d rows are intact, and an unknown number are lost".formatted(saved));
  }

  private Stream<Intact> within(long start, long end) {
    return frames.stream().filter(frame -> frame.start() >= start && frame.end() <= end);
  }
}
