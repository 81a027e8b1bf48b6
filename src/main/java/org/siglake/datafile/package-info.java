/** Parquet data files and their accelerators, written from and read into Arrow columns. */
@ApplicationModule(allowedDependencies = {"json", "tokenizer"})
@NullMarked
package org.siglake.datafile;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
