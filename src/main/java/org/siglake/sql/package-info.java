/** Parses, checks, prunes and executes SQL. No HTTP. */
@ApplicationModule(
    allowedDependencies = {
      "search",
      "storage",
      "datafile",
      "datafile :: *",
      "table",
      "freshness",
      "json",
      "tokenizer"
    })
@NullMarked
package org.siglake.sql;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
