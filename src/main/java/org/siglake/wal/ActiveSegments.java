package org.siglake.wal;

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

  /** A lane's sealed segments, and the active ones that were begun before a moment. */
  public Backlog backlog(Lane lane, Instant begunBefore) throws IOException {
    return wal.backlog(lane, read(lane, writer -> true, begunBefore));
  }

  public List<Segment> read(Lane lane, Predicate<WriterId> writers, Instant begunBefore)
      throws IOException {
    List<Segment> active = new ArrayList<>();
    for (SegmentId id : wal.list(lane, SegmentStage.ACTIVE)) {
      if (writers.test(id.writer())) {
        read(lane, id, begunBefore)
            .ifPresent(written -> active.add(new Segment(lane, id, written)));
      }
    }
    return active;
  }

  private Optional<SegmentSummary> read(Lane lane, SegmentId id, Instant begunBefore)
      throws IOException {
    Path key = wal.path(lane, SegmentStage.ACTIVE, id);
    try (SegmentFile file = wal.openAnywhere(lane, id)) {
      if (!file.created().isBefore(begunBefore)) {
        return Optional.empty();
      }
      SegmentSummary earlier = known.getIfPresent(key);
      Optional<SegmentSummary> intact = earlier == null ? file.scan() : file.scanAfter(earlier);
      intact.ifPresent(summary -> known.put(key, summary));
      return Optional.of(file.withDamagedEnd(intact.orElse(SegmentSummary.empty(file.created()))))
          .filter(summary -> summary.rows() > 0);
    } catch (UnreadableSegmentException e) {
      LOG.debug("Leaving out an active segment of an unknown version", e);
      return Optional.empty();
    }
  }
}
