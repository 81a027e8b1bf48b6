package org.siglake.table.files;

import java.time.Duration;
import org.siglake.platform.Background;
import org.siglake.platform.Roles;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** Sweeps the caches of each server that reads tables. Thread-safe. */
@Component
@Profile({Roles.QUERY, Roles.COMPACTOR})
@ConditionalOnWebApplication
final class CacheSweepSchedule implements AutoCloseable {
  private static final Duration CYCLE = Duration.ofSeconds(10);

  private final Background background = new Background("cache-sweep");

  CacheSweepSchedule(CacheSweep sweep) {
    background.every(CYCLE, sweep::run);
  }

  @Override
  public void close() {
    background.close();
  }
}
