package org.siglake.compaction;

import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import org.siglake.platform.Background;
import org.siglake.platform.Roles;
import org.siglake.table.Tables;
import org.siglake.wal.Wal;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Keeps {@link BacklogMetrics} current, on a thread that a stuck drain does not hold up. */
@Component
@Profile(Roles.COMPACTOR)
@ConditionalOnWebApplication
final class BacklogWatch implements AutoCloseable {
  private static final Duration CYCLE = Duration.ofSeconds(5);

  private final Background background = new Background("backlog-metrics");

  BacklogWatch(Wal wal, Tables tables, Clock clock, MeterRegistry registry) {
    BacklogMetrics metrics = new BacklogMetrics(wal, tables, clock, registry);
    background.every(CYCLE, metrics::survey).submit(metrics::survey);
  }

  @Override
  public void close() {
    background.close();
  }
}
