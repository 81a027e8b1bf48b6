package org.siglake.wal;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.SegmentStage;
import org.siglake.wal.format.SegmentSummary;
import org.siglake.wal.format.WriterId;

/**
 * Follows the segments that other processes are writing. Their headers tell nothing until they are
 * sealed, so it reads their frames, each once. Thread-safe.
 */
public final class ActiveSegments {
  /** A shared file system can show the parts of a write out of order, which looks like damage. */
  private static final Duration TIME_TO_ARRIVE = Duration.ofMillis(250);

  private final Wal wal;
  private final Cache<Path, SegmentSummary> followed =
      Caffeine.newBuilder().expireAfterAccess(Duration.ofMinutes(1)).build();

  public ActiveSegments(Wal wal) {
    this.wal = wal;
  }

  /** A lane's sealed and active segments. */
  public Backlog backlog(Lane lane) throws IOException {
    return backlog(lane, writer -> true, List.of());
  }

  /** The same, reading the active segments of some writers only, and given those of the others. */
  public Backlog backlog(Lane lane, Predicate<WriterId> writers, List<Segment> given)
      throws IOException {
    List<Segment> active = new ArrayList<>(given);
    Map<SegmentId, String> unreadable = new HashMap<>();
    for (SegmentId id : wal.list(lane, SegmentStage.ACTIVE)) {
      try {
        if (writers.test(id.writer())) {
          read(lane, id).ifPresent(active::add);
        }
      } catch (UnreadableSegmentException e) {
        // One that is gone has been committed since the listing.
        if (wal.has(lane, id)) {
          unreadable.put(id, String.valueOf(e.getMessage()));
        }
      }
    }
    return wal.backlog(lane, active, unreadable);
  }

  /** With any damage, which its reader then meets and reports. */
  private Optional<Segment> read(Lane lane, SegmentId id) throws IOException {
    Path key = wal.path(lane, SegmentStage.ACTIVE, id);
    try (SegmentFile file = wal.openAnywhere(lane, id)) {
      long length = file.length();
      SegmentSummary whole =
          file.follow(
              requireNonNullElse(followed.getIfPresent(key), SegmentSummary.empty(file.created())));
      SegmentSummary all = whole.length() < length ? file.withDamage() : whole;
      if (all.length() > whole.length()) {
        whole = awaitFrames(file, whole, all.length());
      }
      if (whole.rows() > 0) {
        followed.put(key, whole);
      }
      SegmentSummary written = whole.length() < all.length() ? all : whole;
      return Optional.of(new Segment(lane, id, written)).filter(segment -> segment.rows() > 0);
    }
  }

  private static SegmentSummary awaitFrames(SegmentFile file, SegmentSummary earlier, long end)
      throws IOException {
    SegmentSummary whole = file.follow(earlier);
    if (whole.length() >= end) {
      return whole;
    }
    Uninterruptibles.sleepUninterruptibly(TIME_TO_ARRIVE);
    return file.follow(whole);
  }
}
