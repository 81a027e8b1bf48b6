package org.siglake.compaction;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.siglake.errors.Failures;
import org.siglake.model.Instants;
import org.siglake.platform.Roles;
import org.siglake.storage.database.Claims;
import org.siglake.table.TableSize;
import org.siglake.table.TableState;
import org.siglake.table.TableVersions;
import org.siglake.table.Tables;
import org.siglake.wal.Lane;
import org.siglake.wal.cleanup.DiskFloor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/**
 * Takes promotion and merging through the tables that may need them. A round over idle tables costs
 * one catalog statement, however many there are. Not thread-safe.
 */
@Component
@Profile(Roles.COMPACTOR)
final class MergeRounds {
  private static final Logger LOG = LoggerFactory.getLogger(MergeRounds.class);
  private static final Duration BETWEEN_SAMPLES = Duration.ofMinutes(1);

  private final Tables tables;
  private final TableVersions versions;
  private final Merger merger;
  private final Promoter promoter;
  private final Claims claims;
  private final DiskFloor floor;
  private final MergeSettings settings;
  private final Clock clock;
  private final Map<Lane, Sample> samples = new HashMap<>();

  /** The metadata of each table that needs nothing until it changes. */
  private final Map<Lane, String> resting = new HashMap<>();

  /** Says when a merge may work. */
  interface Pace {
    boolean isStopped();

    /** Gives what one merge runs after each row group, as {@link Merger#step} takes it. */
    Runnable startMerge();
  }

  private record Sample(Instant at, String metadataLocation) {}

  MergeRounds(
      Tables tables,
      TableVersions versions,
      Merger merger,
      Promoter promoter,
      Claims claims,
      DiskFloor floor,
      MergeSettings settings,
      Clock clock) {
    this.tables = tables;
    this.versions = versions;
    this.merger = merger;
    this.promoter = promoter;
    this.claims = claims;
    this.floor = floor;
    this.settings = settings;
    this.clock = clock;
  }

  /**
   * Does all that is due, one commit for each table at a time, so that none holds the others up.
   */
  void run(Pace pace) {
    boolean more = true;
    while (more && !pace.isStopped()) {
      Map<Lane, String> current = versions.all();
      samples.keySet().retainAll(current.keySet());

      resting.entrySet().removeIf(table -> !table.getValue().equals(current.get(table.getKey())));
      more = false;
      for (Lane name : current.keySet()) {
        more |= !resting.containsKey(name) && !pace.isStopped() && visit(name, pace);
      }
      promoter.publishMetrics(current.keySet());
    }
  }

  private boolean visit(Lane name, Pace pace) {
    AtomicBoolean more = new AtomicBoolean();
    try {
      claims.ifFree("merge " + name, () -> more.set(step(name, pace)));
      return more.get();
    } catch (CancellationException closed) {
      return false;
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      Failures.log(LOG, "Cannot merge the files of " + name, e);
      return false;
    }
  }

  private boolean step(Lane name, Pace pace) {
    TableState table = tables.loadMigrated(name.tenant(), name.index()).orElse(null);
    if (table == null) {
      return false;
    }
    promoter.noteColumns(table);
    if (awaitsSample(table) && !wasSampledLately(name)) {
      samples.put(name, new Sample(clock.instant(), table.metadataLocation()));
      if (promoter.pass(table) == Promoter.Outcome.PROMOTED) {
        return true;
      }
    }
    // The files that a merge replaces keep their room for the grace.
    long largestMerge = 2 * settings.targetBytes().toBytes();
    if (!floor.canSpare(Math.min(TableSize.of(table).bytes(), largestMerge))) {
      return false;
    }
    boolean more = merger.step(table, pace.startMerge());
    if (merger.isSettled(table) && !awaitsSample(table)) {
      resting.put(name, table.metadataLocation());
    }
    return more;
  }

  private boolean awaitsSample(TableState table) {
    Sample last = samples.get(table.lane());
    return promoter.appliesTo(table)
        && (last == null || !last.metadataLocation().equals(table.metadataLocation()));
  }

  private boolean wasSampledLately(Lane name) {
    Sample last = samples.get(name);
    return last != null && !Instants.hasPassed(BETWEEN_SAMPLES, last.at(), clock.instant());
  }
}
