package org.siglake.freshness;

import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import org.apache.arrow.memory.BufferAllocator;
import org.siglake.catalog.Indexes;
import org.siglake.catalog.Lanes;
import org.siglake.catalog.WalBinding;
import org.siglake.mapping.MappingSettings;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.Roles;
import org.siglake.table.files.TableFiles;
import org.siglake.wal.Wal;
import org.siglake.wal.WalSettings;
import org.siglake.wal.cleanup.SegmentHolds;
import org.siglake.wal.dedup.DedupCache;
import org.siglake.wal.write.WalWriter;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;

@Configuration(proxyBeanMethods = false)
@Profile(Roles.QUERY)
class FreshnessConfiguration {
  @Bean
  PinnedViews tableViews(Indexes indexes, Lanes lanes, TableFiles files, WalBuffer buffer) {
    return new PinnedViews(indexes, lanes, files, buffer);
  }

  @Bean
  WalAccess walAccess(
      Wal wal,
      ObjectProvider<WalWriter> localWriter,
      WalBinding binding,
      FreshnessSettings settings,
      WalSettings sealing,
      Clock clock) {
    return new WalAccess(
        wal, localWriter.getIfAvailable(), binding, settings, sealing.maxAge(), clock);
  }

  @Bean
  WalBuffer walBuffer(
      WalAccess access,
      DedupCache keys,
      SegmentHolds holds,
      MappingSettings mapping,
      MemoryBudget memory,
      BufferAllocator allocator,
      FreshnessSettings limits,
      MeterRegistry registry) {
    return new WalBuffer(access, keys, holds, mapping, memory, allocator, limits, registry);
  }
}
