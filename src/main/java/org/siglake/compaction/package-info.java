/** The drain from the WAL into the tables, and the merging of their files. */
@ApplicationModule(
    allowedDependencies = {
      "storage",
      "wal",
      "datafile",
      "datafile :: *",
      "table",
      "catalog",
      "upkeep"
    })
@NullMarked
package org.siglake.compaction;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
