package org.siglake.retention;

import com.google.common.collect.Comparators;
import java.time.Duration;
import org.siglake.platform.Roles;
import org.siglake.platform.Schedule;
import org.siglake.retention.cleanup.Cleanup;
import org.siglake.retention.cleanup.CopyCleanup;
import org.siglake.retention.cleanup.DroppedTables;
import org.siglake.retention.cleanup.RecordCleanup;
import org.siglake.retention.cleanup.WalCleanup;
import org.siglake.retention.deletion.DeleteRunner;
import org.siglake.wal.cleanup.DiskFloor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;

/** What a compactor that keeps running takes away, and how often. */
@Configuration(proxyBeanMethods = false)
@Profile(Roles.COMPACTOR)
@ConditionalOnWebApplication
class RetentionJobs {
  private static final Logger LOG = LoggerFactory.getLogger(RetentionJobs.class);
  private static final Duration SECOND = Duration.ofSeconds(1);

  private final Duration slack;

  RetentionJobs(RetentionSettings settings) {
    this.slack = Comparators.max(settings.slack(), SECOND);
  }

  @Bean
  Schedule cleanupSchedule(
      Cleanup cleanup,
      WalCleanup wal,
      DroppedTables dropped,
      RecordCleanup records,
      RetentionSweep sweep) {
    return new Schedule("cleanup")
        .every(atMost(5), "clean-up", () -> cleanup.pass(tenant -> true))
        .every(slack, "spent fences", () -> wal.removeSpentFences(tenant -> true))
        .every(slack, "dropped tables", () -> dropped.purgeDue(tenant -> true))
        .every(slack, "old records", records::run)
        .every(
            atMost(5),
            "retention sweep",
            () ->
                sweep.sweep(
                    tenant -> true, expired -> LOG.info("{}", expired.describe("expired"))));
  }

  /** On a thread of its own, since ingest may be waiting for the room. */
  @Bean
  Schedule walCleanupSchedule(WalCleanup cleanup, DiskFloor floor) {
    return new Schedule("wal-cleanup")
        .every(atMost(10), "committed segments", () -> cleanup.deleteSegments(tenant -> true))
        .every(
            SECOND,
            "low disk",
            () -> {
              if (floor.isLow()) {
                cleanup.deleteSegments(tenant -> true);
              }
            });
  }

  @Bean
  Schedule deleteSchedule(DeleteRunner runner) {
    return new Schedule("delete-tasks").every(SECOND, "delete task", runner::runAll);
  }

  @Bean
  Schedule copyCleanupSchedule(CopyCleanup copies) {
    return new Schedule("copy-cleanup").every(atMost(15), "stray copies", copies::run);
  }

  private Duration atMost(int seconds) {
    return Comparators.min(slack, Duration.ofSeconds(seconds));
  }
}
