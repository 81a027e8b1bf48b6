package org.siglake.wal;

import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.Roles;
import org.siglake.platform.Schedule;
import org.siglake.storage.Disk;
import org.siglake.storage.StorageSettings;
import org.siglake.storage.warehouse.WarehouseAddress;
import org.siglake.wal.cleanup.DiskFloor;
import org.siglake.wal.cleanup.SegmentHolds;
import org.siglake.wal.dedup.DedupCache;
import org.siglake.wal.dedup.DeduplicatingWriter;
import org.siglake.wal.write.WalRecovery;
import org.siglake.wal.write.WalWriter;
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
  DiskFloor diskFloor(Wal wal, StorageSettings storage, WalSettings settings) {
    Path warehouse =
        storage.warehouse() instanceof WarehouseAddress.Directory local ? local.path() : null;
    return new DiskFloor(wal.root(), warehouse, settings.minFree());
  }

  @Bean
  DedupCache knownKeys(Wal wal, WalSettings settings, MemoryBudget memory, MeterRegistry registry) {
    return new DedupCache(wal, settings.dedupWindow(), memory, registry);
  }

  @Bean
  SegmentHolds segmentHolds(Wal wal, Clock clock) {
    return new SegmentHolds(wal, clock);
  }

  @Bean
  @Profile(Roles.QUERY)
  Schedule holdPublishing(SegmentHolds holds) {
    return new Schedule("wal-holds").every(SegmentHolds.CYCLE, "segment holds", holds::publish);
  }

  @Bean
  @Profile(Roles.INGEST)
  DeduplicatingWriter deduplicatingWriter(Wal wal, WalWriter writer, DedupCache keys) {
    return new DeduplicatingWriter(wal, writer, keys);
  }

  @Bean
  @Profile(Roles.INGEST)
  WalWriter walWriter(Wal wal, WalSettings settings, Clock clock) throws IOException {
    return WalWriter.open(wal, settings, clock);
  }

  @Bean
  @Profile(Roles.INGEST)
  Schedule walSealing(WalWriter writer) {
    return new Schedule("wal-sealing").every(SEAL_CHECK, "sealing", writer::sealDue);
  }

  /** The first run ends before any port opens, so that the first query sees every row. */
  @Bean
  @Profile({Roles.INGEST, Roles.COMPACTOR})
  Schedule walRecovery(Wal wal, Clock clock) throws IOException {
    WalRecovery recovery = new WalRecovery(wal, clock);
    recovery.run();
    return new Schedule("wal-recovery").every(RECOVERY_CHECK, "recovery", recovery::run);
  }
}
