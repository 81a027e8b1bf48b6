package org.siglake.catalog;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.siglake.errors.ErrorCode;
import org.siglake.mapping.TableId;
import org.siglake.platform.Background;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.table.Tables;
import org.siglake.table.repair.NewerMetadataFiles;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.siglake.wal.WalSettings;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compares the WAL with the catalog before any port opens, so that no answer is short. A table that
 * cannot be read then is compared later, when it is too late to refuse, so its losses are recorded.
 * Thread-safe.
 */
@RoleComponent({Roles.COMPACTOR, Roles.QUERY})
final class ReplayAtStart implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ReplayAtStart.class);
  private static final Duration RETRY = Duration.ofSeconds(2);

  private final WalReplay replay;
  private final Background retries = new Background("wal-replay");

  ReplayAtStart(
      Wal wal,
      Tables tables,
      NewerMetadataFiles later,
      CatalogLag lag,
      WalReplay replay,
      WalSettings policy)
      throws IOException {
    this.replay = replay;
    List<String> lacks = new ArrayList<>();
    List<Lane> unread = new ArrayList<>();
    for (Lane lane : lanesToCompare(wal, tables, later)) {
      try {
        List<CatalogLag.Lack> own = policy.acceptLostRows() ? List.of() : lag.of(lane);
        own.forEach(lack -> lacks.add(lack.describe(lane)));
        if (own.isEmpty()) {
          replay.replayAcceptingLosses(lane);
        }
      } catch (IOException | RuntimeException e) {
        LOG.warn("Cannot compare the WAL of {} with its table yet: {}", lane, e.getMessage());
        unread.add(lane);
      }
    }
    if (!lacks.isEmpty()) {
      throw ErrorCode.CONFLICT.error(
          "%s%nUse the catalog that belongs to the WAL in %s, or restore all parts from one backup."
              + " To go on as it is, start once with --accept-lost-rows.",
          String.join(System.lineSeparator(), lacks), wal.root());
    }
    unread.forEach(this::retry);
  }

  /** Those with a sign of a commit that the catalog may lack. */
  private static Set<Lane> lanesToCompare(Wal wal, Tables tables, NewerMetadataFiles later)
      throws IOException {
    Set<Lane> lanes = new LinkedHashSet<>();
    for (Lane lane : wal.lanes()) {
      if (wal.hasRecentCommits(lane)) {
        lanes.add(lane);
      }
    }
    for (Map.Entry<TableId, String> table : tables.versions().entrySet()) {
      Lane lane = Lane.of(table.getKey());
      if (!lanes.contains(lane) && later.mayFollow(table.getValue())) {
        lanes.add(lane);
      }
    }
    return lanes;
  }

  private void retry(Lane lane) {
    retries.after(
        RETRY,
        () -> {
          try {
            replay.replayAcceptingLosses(lane);
          } catch (IOException | RuntimeException e) {
            LOG.debug("Cannot compare the WAL of {} with its table yet", lane, e);
            retry(lane);
          }
        });
  }

  @Override
  public void close() {
    retries.close();
  }
}
