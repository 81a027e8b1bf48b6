package org.siglake.sql;

import java.io.IOException;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.Roles;
import org.siglake.sql.duckdb.DuckDb;
import org.siglake.storage.Disk;
import org.siglake.storage.ScratchDirectory;
import org.siglake.storage.StorageSettings;
import org.siglake.table.files.TableFiles;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;

/** The query role checks the predicates of delete tasks, and the compactor applies them. */
@Configuration(proxyBeanMethods = false)
@Profile({Roles.QUERY, Roles.COMPACTOR})
class RowFinderConfiguration {
  /** Where this process puts what does not fit in memory. */
  @Bean
  ScratchDirectory spillDirectory(Disk disk, StorageSettings storage) throws IOException {
    return ScratchDirectory.claim(disk, StorageSettings.spillDirectory(storage.dataDirectory()));
  }

  @Bean
  RowFinder rowFinder(
      Optional<QueryEngine> engine,
      TableFiles files,
      SqlSettings settings,
      ScratchDirectory scratch,
      MemoryBudget memory,
      BufferAllocator allocator) {
    DuckDb.Spill spill = new DuckDb.Spill(scratch.path(), settings.maxSpill());
    return new RowFinder(
        settings,
        engine.map(QueryEngine::threads).orElse(null),
        () -> new DuckDb(files.localDirectory(), spill, memory, allocator));
  }
}
