package org.siglake.compaction;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.siglake.platform.Background;
import org.siglake.platform.Failures;
import org.siglake.platform.Roles;
import org.siglake.storage.Claims;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.tenancy.TenantId;
import org.siglake.wal.Lane;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/**
 * Takes promotion and merging through every table in turn, on one thread that gives way to the
 * drain. Thread-safe.
 */
@Component
@Profile(Roles.COMPACTOR)
@ConditionalOnWebApplication
final class MergeSchedule implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(MergeSchedule.class);
  private static final Duration CYCLE = Duration.ofSeconds(5);
  private static final Duration BETWEEN_SAMPLES = Duration.ofMinutes(1);
  private static final Duration GLANCE = Duration.ofMillis(100);

  /** While the drain is at work, a merge waits up to this many times as long as it has run. */
  private static final int WAIT_PER_WORK = 9;

  private final Tables tables;
  private final Merger merger;
  private final Promoter promoter;
  private final DrainSchedule drain;
  private final Claims claims;
  private final Clock clock;
  private final Background background = new Background("merger");
  private final CountDownLatch closing = new CountDownLatch(1);
  private final Map<Lane, Sample> samples = new HashMap<>();
  private long resumedNanos;

  private record Sample(Instant at, String metadataLocation) {}

  MergeSchedule(
      Tables tables,
      Merger merger,
      Promoter promoter,
      DrainSchedule drain,
      Claims claims,
      Clock clock) {
    this.claims = claims;
    this.tables = tables;
    this.merger = merger;
    this.promoter = promoter;
    this.drain = drain;
    this.clock = clock;
    background.every(CYCLE, this::cycle);
  }

  /** One commit for each table at a time, so that none holds the others up. */
  private void cycle() {
    boolean more = true;
    while (more && closing.getCount() > 0) {
      Set<Lane> all = new LinkedHashSet<>();
      for (TenantId tenant : tables.tenants()) {
        tables.list(tenant).forEach(index -> all.add(new Lane(tenant, index)));
      }
      samples.keySet().retainAll(all);
      promoter.retain(all);
      more = false;
      for (Lane name : all) {
        more |= closing.getCount() > 0 && visit(name);
      }
    }
  }

  private boolean visit(Lane name) {
    AtomicBoolean more = new AtomicBoolean();
    try {
      claims.ifFree("merge " + name, () -> more.set(step(name)));
      return more.get();
    } catch (CancellationException closed) {
      return false;
    } catch (IOException | RuntimeException e) {
      Failures.log(LOG, "Cannot merge the files of " + name, e);
      return false;
    }
  }

  private boolean step(Lane name) {
    Optional<TableState> table = tables.loadMigrated(name.tenant(), name.index());
    if (table.isEmpty()) {
      return false;
    }
    if (isDueForSample(name, table.get())
        && promoter.pass(table.get()) == Promoter.Outcome.PROMOTED) {
      return true;
    }
    resumedNanos = System.nanoTime();
    return merger.step(table.get(), this::giveWay);
  }

  private boolean isDueForSample(Lane name, TableState table) {
    Sample last = samples.get(name);
    boolean due =
        last == null
            || (!last.metadataLocation().equals(table.metadataLocation())
                && Duration.between(last.at(), clock.instant()).abs().compareTo(BETWEEN_SAMPLES)
                    >= 0);
    if (!due || !promoter.appliesTo(table)) {
      return false;
    }
    samples.put(name, new Sample(clock.instant(), table.metadataLocation()));
    return true;
  }

  private void giveWay() {
    long now = System.nanoTime();
    long until = now + (now - resumedNanos) * WAIT_PER_WORK;
    boolean closed = closing.getCount() == 0;
    while (!closed && drain.isBusy() && until - System.nanoTime() > 0) {
      closed = Uninterruptibles.awaitUninterruptibly(closing, GLANCE);
    }
    if (closed) {
      throw new CancellationException();
    }
    resumedNanos = System.nanoTime();
  }

  @Override
  public void close() {
    closing.countDown();
    background.close();
  }
}
