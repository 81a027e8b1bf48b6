/** LogQL: its syntax and meaning, compiled to queries of the query service. No HTTP. */
@ApplicationModule(
    allowedDependencies = {
      "query",
      "query :: *",
      "sql",
      "sql :: tree",
      "search",
      "json",
      "tokenizer"
    })
@NullMarked
package org.siglake.logql;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
