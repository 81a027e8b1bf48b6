package org.siglake.upkeep;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import org.apache.iceberg.exceptions.NotFoundException;
import org.siglake.errors.Failures;
import org.siglake.mapping.TableId;
import org.siglake.platform.Shutdown;
import org.siglake.storage.database.Claims;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.upkeep.TableJob.Next;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Takes a job through the tables that have changed or whose time has come. A pass over idle tables
 * costs one catalog statement, however many there are. One table's failure holds up no other. Not
 * thread-safe.
 */
public final class TableJobRunner {

  private static final Logger LOG = LoggerFactory.getLogger(TableJobRunner.class);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(30);

  private final String name;
  private final Factory parts;
  private final Counter failures;
  private final Map<TableId, Visit> visits = new HashMap<>();
  private Set<TableId> listed = Set.of();

  private record Visit(String metadataLocation, Next next, boolean failed) {
    boolean isDue(String location, Instant now) {
      return !now.isBefore(next.anyway())
          || (!location.equals(metadataLocation) && !now.isBefore(next.ifChanged()));
    }
  }

  /** Makes a runner for each job, whose name is that of its claims and its metrics. */
  @Component
  public record Factory(
      Tables tables, Claims claims, Shutdown shutdown, Clock clock, MeterRegistry metrics) {
    public TableJobRunner named(String job) {
      return new TableJobRunner(job, this);
    }
  }

  private TableJobRunner(String name, Factory parts) {
    this.name = name;
    this.parts = parts;
    this.failures = parts.metrics().counter("siglake.upkeep.failures", "task", name);
  }

  /** Returns false if the job failed on some table, for a reason that has been logged. */
  public boolean pass(Predicate<TableId> chosen, TableJob job) {
    Map<TableId, String> current = parts.tables.versions();
    listed = current.keySet();
    visits.keySet().retainAll(listed);
    boolean succeeded = true;
    for (Map.Entry<TableId, String> table : current.entrySet()) {
      Visit last = visits.get(table.getKey());
      boolean due = last == null || last.isDue(table.getValue(), parts.clock.instant());
      if (due && !isStopped() && chosen.test(table.getKey())) {
        succeeded &= visit(table.getKey(), table.getValue(), job);
      }
    }
    return succeeded;
  }

  /** The tables that existed at the last pass. */
  public Set<TableId> tables() {
    return listed;
  }

  /** Makes tables due at the next pass, but for those that pause after a failure. */
  public void bringForward(Set<TableId> ids) {
    ids.forEach(id -> visits.computeIfPresent(id, (key, last) -> last.failed() ? last : null));
  }

  public boolean isStopped() {
    return parts.shutdown.hasBegun();
  }

  private boolean visit(TableId id, String location, TableJob job) {
    try {
      // A table that another compactor has claimed stays due.
      parts.claims.ifFree(name + " " + id, () -> run(job, id));
      return true;
    } catch (CancellationException shuttingDown) {
      return true;
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      if (e instanceof NotFoundException && !location.equals(parts.tables.versions().get(id))) {
        LOG.debug("Another compactor has cleaned {} up meanwhile", id, e);
        return true;
      }
      Instant retry = parts.clock.instant().plus(PAUSE_AFTER_FAILURE);
      visits.put(id, new Visit(location, new Next(retry, retry), true));
      failures.increment();
      Failures.log(LOG, "The %s of %s failed, and will be tried again".formatted(name, id), e);
      return false;
    }
  }

  private void run(TableJob job, TableId id) throws IOException {
    Optional<TableState> table = parts.tables.load(id);
    if (table.isPresent()) {
      visits.put(id, new Visit(table.get().metadataLocation(), job.visit(table.get()), false));
    }
  }
}
