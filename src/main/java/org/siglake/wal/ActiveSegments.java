package org.siglake.wal;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.SegmentStage;
import org.siglake.wal.format.SegmentSummary;
import org.siglake.wal.format.WriterId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the segments that other processes are writing. Their headers tell nothing until they are
 * sealed, so it reads their frames, each once. Thread-safe.
 */
public final class ActiveSegments {
  private static final Logger LOG = LoggerFactory.getLogger(ActiveSegments.class);

  private final Wal wal;
  private final Cache<Path, SegmentSummary> known =
      Caffeine.newBuilder().expireAfterAccess(Duration.ofMinutes(1)).build();

  public ActiveSegments(Wal wal) {
    this.wal = wal;
  }

  /**
   * A lane's sealed and active segments.
   *
   * @param settled a broken frame counts as damage only in a segment that was begun before this. In
   *     a newer one it is the end for now, since a shared file system can show the parts of a write
   *     out of order, and no frame from there on has been synced.
   */
  public Backlog backlog(Lane lane, Instant settled) throws IOException {
    return wal.backlog(lane, read(lane, writer -> true, settled));
  }

  public List<Segment> read(Lane lane, Predicate<WriterId> writers, Instant settled)
      throws IOException {
    List<Segment> active = new ArrayList<>();
    for (SegmentId id : wal.list(lane, SegmentStage.ACTIVE)) {
      if (writers.test(id.writer())) {
        read(lane, id, settled).ifPresent(written -> active.add(new Segment(lane, id, written)));
      }
    }
    return active;
  }

  private Optional<SegmentSummary> read(Lane lane, SegmentId id, Instant settled)
      throws IOException {
    Path key = wal.path(lane, SegmentStage.ACTIVE, id);
    try (SegmentFile file = wal.openAnywhere(lane, id)) {
      Instant created = file.created();
      SegmentSummary earlier = known.getIfPresent(key);
      if (!created.isBefore(settled)) {
        SegmentSummary whole =
            file.follow(requireNonNullElse(earlier, SegmentSummary.empty(created)));
        known.put(key, whole);
        return Optional.of(whole).filter(summary -> summary.rows() > 0);
      }
      Optional<SegmentSummary> intact = earlier == null ? file.scan() : file.scanAfter(earlier);
      intact.ifPresent(summary -> known.put(key, summary));
      return Optional.of(file.withDamagedEnd(intact.orElse(SegmentSummary.empty(created))))
          .filter(summary -> summary.rows() > 0);
    } catch (UnreadableSegmentException e) {
      LOG.debug("Leaving out an active segment of an unknown version", e);
      return Optional.empty();
    }
  }
}
