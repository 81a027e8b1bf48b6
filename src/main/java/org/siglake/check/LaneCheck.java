package org.siglake.check;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.siglake.wal.Backlog;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.siglake.wal.LaneFiles;
import org.siglake.wal.UnreadableSegmentException;
import org.siglake.wal.Wal;
import org.siglake.wal.format.Salvage;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.WriterId;

/** Verifies the segments of one lane, and holds them against its table. Not thread-safe. */
final class LaneCheck {
  private final Wal wal;
  private final Lane lane;
  private final LaneFiles files;
  private final Supplier<Optional<Frontier>> frontiers;
  private final Set<SegmentId> sound = new HashSet<>();

  /**
   * Makes a check.
   *
   * @param frontiers how far the lane is committed now, if that can be known
   */
  LaneCheck(Wal wal, Lane lane, Supplier<Optional<Frontier>> frontiers) {
    this.wal = wal;
    this.lane = lane;
    this.files = new LaneFiles(wal, lane);
    this.frontiers = frontiers;
  }

  int soundSegments() {
    return sound.size();
  }

  /** It passes over the segments that it has found sound before. */
  List<Finding> look() throws IOException {
    List<Finding> findings = new ArrayList<>();
    comparePositions(findings);
    List<SegmentId> setAside = wal.damaged().list(lane);
    for (SegmentId id : files.segments()) {
      if (!sound.contains(id)) {
        verify(id, setAside.contains(id)).ifPresent(findings::add);
      }
    }
    setAside.stream().sorted().forEach(id -> findings.add(setAside(id)));
    for (Path tail : files.tails()) {
      findings.add(
          Finding.note(
              tail,
              "recovery cut this from a segment",
              "As a rule it is a write that a crash cut short, and that was never acknowledged."));
    }
    for (Path cursor : files.unreadableCursors()) {
      findings.add(
          Finding.problem(
              cursor,
              "it is damaged, or of a newer release",
              "Delete it, and its consumer starts again at the oldest segment."));
    }
    return findings;
  }

  private void comparePositions(List<Finding> findings) throws IOException {
    // The WAL first: the table can then only be further on.
    List<SegmentId> committed = files.markedCommitted();
    SortedSet<SegmentId> all = files.segments();
    List<SegmentId> released = files.released();
    Backlog backlog = wal.sealedBacklog(lane);
    Frontier frontier = frontiers.get().orElse(null);
    if (frontier == null) {
      return;
    }
    for (SegmentId id : committed.stream().sorted().toList()) {
      if (!frontier.hasPassed(id)) {
        findings.add(
            Finding.problem(
                files.path(id),
                "it is marked as committed, but the table lacks it",
                "The catalog is older than the WAL. A server commits it again when it starts."));
      }
    }
    for (SegmentId id : released.stream().filter(id -> !frontier.hasPassed(id)).toList()) {
      findings.add(
          Finding.problem(
              files.path(id),
              "it was committed and has been deleted, but the table lacks it",
              "The catalog is older than the WAL. Restore both from one backup, or start a server"
                  + " once with --accept-lost-rows."));
    }
    for (SegmentId id : missing(backlog, frontier)) {
      findings.add(
          Finding.problem(
              files.path(id),
              "it is missing, and its writer's later segments wait behind it",
              "Put it back, or give its rows up by creating the empty file %s."
                  .formatted(wal.damaged().path(lane, id))));
    }
    findEarlyEnds(all, frontier, findings);
  }

  private void findEarlyEnds(SortedSet<SegmentId> all, Frontier frontier, List<Finding> findings)
      throws IOException {
    Map<WriterId, SegmentId> newest = new TreeMap<>();
    all.forEach(id -> newest.put(id.writer(), id));
    for (SegmentId id : newest.values()) {
      // Clean-up takes each writer's segments from the oldest on, but for those that queries hold.
      SegmentId next = id.successor();
      if (frontier.hasPassed(next)
          && !files.has(next)
          && files.has(id)
          && !Frontier.START.past(files.released()).hasPassed(next)) {
        findings.add(
            Finding.problem(
                files.path(next),
                "the table has taken it, but the WAL ends before it",
                "The WAL is older than the catalog, and may lack rows that were not committed."
                    + " Restore both from one backup, or go on without them."));
      }
    }
  }

  /** The first segment of each gap, as the drain meets them. */
  private List<SegmentId> missing(Backlog backlog, Frontier frontier) {
    try {
      return backlog.ahead(frontier).obstacles().keySet().stream()
          .filter(id -> !files.has(id))
          .toList();
    } catch (IOException toldOfWhenTheSegmentIsVerified) {
      return List.of();
    }
  }

  private Optional<Finding> verify(SegmentId id, boolean setAside) {
    try {
      Salvage salvage = files.verify(id).salvage();
      if (salvage == null) {
        sound.add(id);
      }
      if (salvage == null || setAside) {
        return Optional.empty();
      }
      return Optional.of(
          wal.isCommitted(lane, id)
              ? Finding.note(
                  files.path(id),
                  "it is damaged, and for a consumer that lags " + salvage.loss(),
                  "The table lacks no row of it unless it was set aside, so send none again for this.")
              : Finding.problem(
                  files.path(id),
                  "it is damaged: " + salvage.loss(),
                  "A compactor sets it aside and commits the rest. Send the lost rows again."));
    } catch (UnreadableSegmentException e) {
      return Optional.of(
              Finding.problem(files.path(id), "it " + e.problem(), "Run that release's compactor."))
          .filter(unused -> files.has(id));
    } catch (IOException e) {
      return Optional.of(
          Finding.problem(
              files.path(id),
              "it cannot be read (%s)".formatted(e.getMessage()),
              "See to its permissions and its disk."));
    }
  }

  private Finding setAside(SegmentId id) {
    Path copy = wal.damaged().path(lane, id);
    String loss;
    try {
      loss = wal.damaged().salvage(lane, id).map(Salvage::loss).orElse("it is intact now");
    } catch (IOException e) {
      loss = "it cannot be read";
    }
    return Finding.problem(
        copy,
        "a damaged or missing segment was set aside: " + loss,
        "Send the lost rows again if their source has them, and then delete this file.");
  }
}
