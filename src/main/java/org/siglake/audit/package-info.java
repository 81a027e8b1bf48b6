/** Writes {@code query_audit}. */
@ApplicationModule(
    allowedDependencies = {"security", "storage", "datafile", "datafile :: *", "table", "catalog"})
@NullMarked
package org.siglake.audit;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
