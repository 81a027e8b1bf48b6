/** Runs the jobs that look after tables, for a compactor and for a command alike. */
@ApplicationModule(allowedDependencies = {"storage", "table"})
@NullMarked
package org.siglake.upkeep;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
