package org.siglake.wal;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.siglake.wal.format.Salvage;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.WriterId;

/**
 * The segments that are set aside: whole copies, which stay until an operator deletes them, or
 * their rows are to go. The segment itself passes through the stages like any other. An empty file
 * here, for a segment that is in no stage, is an operator's word that it is lost. Thread-safe.
 */
public record DamagedSegments(Wal wal) {
  public static final String DRAFT_SUFFIX = ".draft";

  public List<SegmentId> list(Lane lane) throws IOException {
    return Wal.list(wal.damagedDirectory(lane), SegmentId::ofFileName);
  }

  public Path path(Lane lane, SegmentId id) {
    return wal.setAsidePath(lane, id);
  }

  /** What is left in a copy, unless it is whole. */
  public Optional<Salvage> salvage(Lane lane, SegmentId id) throws IOException {
    try (SegmentFile file = new SegmentFile(lane, id, path(lane, id))) {
      return Optional.ofNullable(file.verify().salvage());
    }
  }

  /**
   * Makes sure of a durable copy. Call it before what is left of a segment is committed. Any number
   * of processes may do so at once, and one that dies here leaves only a draft.
   *
   * @throws IOException also if this reading does not show the same damage, which then is none
   */
  public void setAside(Segment segment) throws IOException {
    Path directory = wal.createDamagedDirectory(segment.lane());
    Path copy = path(segment.lane(), segment.id());
    try (SegmentFile original = wal.openSealed(segment.lane(), segment.id())) {
      if (!original.path().equals(copy) && copy.toFile().length() == 0) {
        Path draft = directory.resolve(segment.id() + "." + UUID.randomUUID() + DRAFT_SUFFIX);
        try {
          original.copy(0, wal.disk(), draft);
          confirm(segment, draft);
          wal.disk().move(draft, copy);
        } finally {
          wal.disk().delete(draft);
        }
      } else {
        confirm(segment, original.path());
      }
    }
    wal.disk().syncDirectory(directory);
  }

  /**
   * Deletes the copies, and the ends that recovery cut off, that were made before a time. Those of
   * a segment that the table has yet to take stay, as they may be all that is left of it.
   *
   * @param taken the frontier of the lane's table, from before this call
   */
  public void erase(Lane lane, Frontier taken, Instant before) throws IOException {
    Path directory = wal.damagedDirectory(lane);
    List<String> names = Wal.list(directory, Optional::of);
    if (names.isEmpty()) {
      return;
    }
    // A table forgets a writer that has no segment left, and so seems to have taken none.
    Backlog backlog = wal.wholeBacklog(lane);
    Set<WriterId> writers = backlog.skip(Frontier.START).writers();
    for (String name : names) {
      Path file = directory.resolve(name);
      boolean spent =
          SegmentId.ofFileName(name.replaceFirst("(?<=\\.wal)\\..*", ""))
              .filter(id -> taken.hasPassed(id) || !writers.contains(id.writer()))
              .isPresent();
      if (spent && Instant.ofEpochMilli(file.toFile().lastModified()).isBefore(before)) {
        wal.disk().delete(file);
      }
    }
    wal.disk().syncDirectory(directory);
  }

  private static void confirm(Segment segment, Path path) throws IOException {
    try (SegmentFile file = new SegmentFile(segment.lane(), segment.id(), path)) {
      if (!Objects.equals(file.verify().salvage(), segment.salvage())) {
        throw new IOException(
            "WAL segment %s of %s reads differently each time. Check its disk."
                .formatted(segment.id(), segment.lane()));
      }
    }
  }
}
