package org.siglake.sql;

import java.io.IOException;
import java.time.Clock;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.siglake.freshness.TableViews;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.Roles;
import org.siglake.sql.duckdb.DuckDb;
import org.siglake.sql.execution.EmbeddedEngine;
import org.siglake.storage.Disk;
import org.siglake.storage.ScratchDirectory;
import org.siglake.storage.StorageSettings;
import org.siglake.table.files.TableFiles;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;

/** The one place that names DuckDB. */
@Configuration(proxyBeanMethods = false)
@Profile({Roles.QUERY, Roles.COMPACTOR})
class SqlConfiguration {
  /** Where this process puts what does not fit in memory. */
  @Bean
  ScratchDirectory spillDirectory(Disk disk, StorageSettings storage) throws IOException {
    return ScratchDirectory.claim(disk, StorageSettings.spillDirectory(storage.dataDirectory()));
  }

  /** Starts an engine at each call. */
  @Bean
  Supplier<EmbeddedEngine> duckDb(
      TableFiles files,
      SqlSettings settings,
      ScratchDirectory scratch,
      MemoryBudget memory,
      BufferAllocator allocator) {
    DuckDb.Spill spill = new DuckDb.Spill(scratch.path(), settings.maxSpill());
    return () -> new DuckDb(files.localDirectory(), spill, memory, allocator);
  }

  @Bean
  @Profile(Roles.QUERY)
  QueryEngine queryEngine(
      TableViews views,
      SqlSettings settings,
      Supplier<EmbeddedEngine> duckDb,
      BufferAllocator allocator,
      Clock clock) {
    return new QueryEngine(views, settings, duckDb, allocator, clock);
  }

  /** The query role checks the predicates of delete tasks, and the compactor applies them. */
  @Bean
  RowFinder rowFinder(
      Optional<QueryEngine> engine, SqlSettings settings, Supplier<EmbeddedEngine> duckDb) {
    return new RowFinder(settings, engine.map(QueryEngine::threads).orElse(null), duckDb);
  }
}
