/** The routes of SQL and of fields: admission, formats and jobs. */
@ApplicationModule(
    allowedDependencies = {
      "platform",
      "http",
      "tenancy",
      "mapping",
      "storage",
      "storage :: *",
      "wal",
      "table",
      "search",
      "sql",
      "audit"
    })
@NullMarked
package org.siglake.query;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
