/** Takes away what is no longer wanted: old snapshots and files, expired rows, and deleted ones. */
@ApplicationModule(
    allowedDependencies = {
      "http",
      "security",
      "storage",
      "wal",
      "table",
      "catalog",
      "datafile",
      "datafile :: *",
      "freshness",
      "sql",
      "audit",
      "upkeep"
    })
@NullMarked
package org.siglake.retention;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
