/** The commands, and the roles that each of them starts. */
@ApplicationModule(
    allowedDependencies = {
      "http",
      "security",
      "storage",
      "table",
      "wal",
      "templates",
      "search",
      "catalog",
      "freshness",
      "ingest",
      "sql",
      "audit",
      "changes",
      "query",
      "compaction",
      "compaction :: *",
      "retention",
      "retention :: *",
      "check",
      "backup",
      "client",
      "client :: *"
    })
@NullMarked
package org.siglake.cli;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
