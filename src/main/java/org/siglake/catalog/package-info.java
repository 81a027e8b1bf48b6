/** Indexes: their life, their routes, and which table a lane belongs to. */
@ApplicationModule(
    allowedDependencies = {"http", "storage", "wal", "table", "templates", "security"})
@NullMarked
package org.siglake.catalog;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
