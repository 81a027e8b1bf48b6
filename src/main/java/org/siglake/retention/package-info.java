/** Takes away what is no longer wanted: old snapshots and files, expired rows, and deleted ones. */
@ApplicationModule(
    allowedDependencies = {
      "platform",
      "http",
      "tenancy",
      "mapping",
      "storage",
      "wal",
      "table",
      "catalog",
      "datafile",
      "freshness",
      "sql"
    })
@NullMarked
package org.siglake.retention;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
