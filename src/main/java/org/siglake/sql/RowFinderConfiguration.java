package org.siglake.sql;

import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.Roles;
import org.siglake.sql.duckdb.DuckDb;
import org.siglake.table.files.TableFiles;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;

/** The query role checks the predicates of delete tasks, and the compactor applies them. */
@Configuration(proxyBeanMethods = false)
@Profile({Roles.QUERY, Roles.COMPACTOR})
class RowFinderConfiguration {
  @Bean
  RowFinder rowFinder(
      Optional<QueryEngine> engine,
      TableFiles files,
      SqlSettings settings,
      MemoryBudget memory,
      BufferAllocator allocator) {
    DuckDb.Spill spill = new DuckDb.Spill(settings.spillDirectory(), settings.maxSpill());
    return new RowFinder(
        settings,
        engine.map(QueryEngine::threads).orElse(null),
        () -> new DuckDb(files.localDirectory(), spill, memory, allocator));
  }
}
