/** The routes of SQL, of jobs, of fields, of patterns and of tails, over the query service. */
@ApplicationModule(
    allowedDependencies = {
      "http",
      "patterns",
      "query",
      "query :: *",
      "search",
      "sql",
      "sql :: tree",
      "storage",
      "security"
    })
@NullMarked
package org.siglake.sqlapi;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
