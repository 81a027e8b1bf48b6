package org.siglake.compaction;

import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import org.siglake.compaction.drain.BacklogMetrics;
import org.siglake.compaction.drain.DrainSchedule;
import org.siglake.compaction.merge.MergeJob;
import org.siglake.compaction.merge.MergeThrottle;
import org.siglake.platform.Niceness;
import org.siglake.platform.Roles;
import org.siglake.platform.Schedule;
import org.siglake.platform.Shutdown;
import org.siglake.table.Tables;
import org.siglake.wal.Wal;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;

/** What a compactor that keeps running does beside the {@linkplain DrainSchedule drain}. */
@Configuration(proxyBeanMethods = false)
@Profile(Roles.COMPACTOR)
@ConditionalOnWebApplication
class CompactionJobs {
  private static final Duration CYCLE = Duration.ofSeconds(5);

  /** Its thread gives way to the drain and to queries. */
  @Bean
  Schedule mergeSchedule(MergeJob merges, DrainSchedule drain, Shutdown shutdown) {
    return new Schedule("merger")
        .atStart(Niceness::lowerThisThread)
        .every(
            CYCLE, "merge", () -> merges.runAll(() -> new MergeThrottle(drain::isBusy, shutdown)));
  }

  /** On a thread that a stuck drain does not hold up. */
  @Bean
  Schedule backlogSurvey(Wal wal, Tables tables, Clock clock, MeterRegistry registry) {
    BacklogMetrics metrics = new BacklogMetrics(wal, tables, clock, registry);
    return new Schedule("backlog-metrics")
        .atStart(metrics::survey)
        .every(CYCLE, "backlog metrics", metrics::survey);
  }
}
