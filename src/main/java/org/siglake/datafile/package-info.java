/** Parquet data files, written straight from Arrow columns. */
@ApplicationModule(allowedDependencies = {"platform", "mapping"})
@NullMarked
package org.siglake.datafile;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
