/** A table as one query sees it: a pinned snapshot plus the rows still in the WAL, each once. */
@ApplicationModule(
    allowedDependencies = {"platform", "tenancy", "mapping", "storage", "wal", "table", "catalog"})
@NullMarked
package org.siglake.freshness;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
