package org.siglake.wal;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import org.siglake.platform.Background;
import org.siglake.platform.Roles;
import org.siglake.storage.Disk;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;

@Configuration(proxyBeanMethods = false)
class WalConfiguration {
  private static final Duration SEAL_CHECK = Duration.ofMillis(200);
  private static final Duration RECOVERY_CHECK = Duration.ofSeconds(15);

  @Bean
  Wal wal(Disk disk, WalSettings settings) {
    return new Wal(disk, settings.directory());
  }

  @Bean
  @Profile(Roles.INGEST)
  WalWriter walWriter(Wal wal, WalSettings settings, Clock clock) throws IOException {
    return WalWriter.open(wal, settings, clock);
  }

  @Bean
  @Profile(Roles.INGEST)
  Background walSealing(WalWriter writer) {
    return new Background("wal-sealing").every(SEAL_CHECK, writer::sealDue);
  }

  /** The first run ends before any port opens, so that the first query sees every row. */
  @Bean
  @Profile({Roles.INGEST, Roles.COMPACTOR})
  Background walRecovery(Wal wal, Clock clock) throws IOException {
    WalRecovery recovery = new WalRecovery(wal, clock);
    recovery.run();
    return new Background("wal-recovery").every(RECOVERY_CHECK, recovery::run);
  }
}
