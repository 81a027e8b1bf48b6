package org.siglake.freshness;

import io.micrometer.core.instrument.MeterRegistry;
import org.apache.arrow.memory.BufferAllocator;
import org.siglake.catalog.Indexes;
import org.siglake.catalog.Lanes;
import org.siglake.mapping.MappingSettings;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.Roles;
import org.siglake.table.TableFiles;
import org.siglake.wal.Wal;
import org.siglake.wal.WalWriter;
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
  WalBuffer walBuffer(
      Wal wal,
      ObjectProvider<WalWriter> localWriter,
      FreshnessSettings settings,
      MappingSettings mapping,
      MemoryBudget memory,
      BufferAllocator allocator,
      BufferLimits limits,
      MeterRegistry registry) {
    return new WalBuffer(
        wal, localWriter.getIfAvailable(), settings, mapping, memory, allocator, limits, registry);
  }
}
