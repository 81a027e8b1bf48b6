/**
 * A table as one query sees it, a snapshot plus the rows still in the WAL, and as a subscriber
 * does.
 */
@ApplicationModule(
    allowedDependencies = {
      "storage",
      "wal",
      "datafile",
      "datafile :: *",
      "table",
      "catalog",
      "json"
    })
@NullMarked
package org.siglake.freshness;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
