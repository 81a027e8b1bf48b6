package org.siglake.wal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.SegmentStage;

/** The files of a lane, for whoever verifies them. It changes nothing. Thread-safe. */
public record LaneFiles(Wal wal, Lane lane) {

  /** Those that are sealed, in whatever stage they are by now. */
  public SortedSet<SegmentId> segments() throws IOException {
    SortedSet<SegmentId> ids = new TreeSet<>();
    for (SegmentStage stage : SegmentStage.AFTER_SEALING) {
      ids.addAll(wal.list(lane, stage));
    }
    return ids;
  }

  public List<SegmentId> markedCommitted() throws IOException {
    return wal.list(lane, SegmentStage.COMMITTED);
  }

  /** Some of the segments that clean-up has lately deleted, with each writer's last. */
  public List<SegmentId> released() throws IOException {
    return new ReleasedSegments(wal, lane).runs().stream().map(ReleasedSegments.Run::last).toList();
  }

  /** Where a segment is, or where it should be if it is in no stage. */
  public Path path(SegmentId id) {
    return Stream.of(SegmentStage.values())
        .map(stage -> wal.path(lane, stage, id))
        .filter(Files::exists)
        .findFirst()
        .orElse(wal.path(lane, SegmentStage.SEALED, id));
  }

  public boolean has(SegmentId id) {
    return wal.has(lane, id);
  }

  public Segment verify(SegmentId id) throws IOException {
    try (SegmentFile file = wal.openSealed(lane, id)) {
      return file.verify();
    }
  }

  /** What recovery has cut from the ends of segments. */
  public List<Path> tails() throws IOException {
    Path directory = wal.damagedDirectory(lane);
    return Wal.list(
        directory,
        name ->
            Optional.of(name).filter(it -> it.endsWith(Wal.TAIL_SUFFIX)).map(directory::resolve));
  }

  /** The consumers' cursors that cannot be read. */
  public List<Path> unreadableCursors() throws IOException {
    return new ConsumerCursors(wal, lane).unreadable();
  }
}
