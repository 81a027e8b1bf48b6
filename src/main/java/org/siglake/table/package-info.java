/** Iceberg tables. This is the only module that commits to them. */
@ApplicationModule(
    allowedDependencies = {
      "platform",
      "mapping",
      "mapping :: *",
      "storage",
      "storage :: *",
      "wal",
      "wal :: *",
      "datafile",
      "datafile :: *",
      "json"
    })
@NullMarked
package org.siglake.table;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
