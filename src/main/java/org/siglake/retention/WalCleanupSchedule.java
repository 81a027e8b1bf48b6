package org.siglake.retention;

import com.google.common.collect.Comparators;
import java.time.Duration;
import org.siglake.platform.Background;
import org.siglake.platform.Roles;
import org.siglake.wal.cleanup.DiskFloor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/**
 * Lets committed segments go, on a thread of its own, since ingest may be waiting for their room.
 * Thread-safe.
 */
@Component
@Profile(Roles.COMPACTOR)
@ConditionalOnWebApplication
final class WalCleanupSchedule implements AutoCloseable {
  private static final Duration CYCLE = Duration.ofSeconds(10);
  private static final Duration CYCLE_ON_A_LOW_DISK = Duration.ofSeconds(1);

  private final Background background = new Background("wal-cleanup");

  WalCleanupSchedule(WalCleanup cleanup, DiskFloor floor, RetentionSettings settings) {
    Duration cycle = Comparators.max(CYCLE_ON_A_LOW_DISK, Comparators.min(CYCLE, settings.slack()));
    background
        .every(cycle, () -> cleanup.deleteSegments(tenant -> true))
        .every(
            CYCLE_ON_A_LOW_DISK,
            () -> {
              if (floor.isLow()) {
                cleanup.deleteSegments(tenant -> true);
              }
            });
  }

  @Override
  public void close() {
    background.close();
  }
}
