/** Verifies what is stored, and takes out of a table what is lost for good. */
@ApplicationModule(
    allowedDependencies = {"storage", "wal", "datafile", "table", "templates", "catalog"})
@NullMarked
package org.siglake.check;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
