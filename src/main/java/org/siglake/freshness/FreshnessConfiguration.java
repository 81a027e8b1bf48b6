package org.siglake.freshness;

import org.siglake.catalog.Indexes;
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
  TableViews tableViews(
      Indexes indexes,
      TableFiles files,
      Wal wal,
      ObjectProvider<WalWriter> localWriter,
      FreshnessSettings settings,
      MemoryBudget memory) {
    return new PinnedViews(
        indexes, files, new WalBuffer(wal, localWriter.getIfAvailable(), settings, memory));
  }
}
