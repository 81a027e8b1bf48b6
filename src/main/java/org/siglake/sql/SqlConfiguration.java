package org.siglake.sql;

import java.time.Clock;
import org.apache.arrow.memory.BufferAllocator;
import org.siglake.freshness.TableViews;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.Roles;
import org.siglake.storage.ScratchDirectory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;

/** Gives the query role its engine. */
@Configuration(proxyBeanMethods = false)
@Profile(Roles.QUERY)
class SqlConfiguration {
  @Bean
  QueryEngine queryEngine(
      TableViews views,
      SqlSettings settings,
      ScratchDirectory scratch,
      MemoryBudget memory,
      BufferAllocator allocator,
      Clock clock) {
    return new QueryEngine(views, settings, scratch, memory, allocator, clock);
  }
}
