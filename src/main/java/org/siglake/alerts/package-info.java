/** Alert rules: their evaluation, their state and history, and the delivery of their alerts. */
@ApplicationModule(
    allowedDependencies = {
      "changes",
      "http",
      "logql::*",
      "query",
      "query::*",
      "saved",
      "search",
      "security",
      "sql",
      "sql::tree",
      "storage",
      "table"
    })
@NullMarked
package org.siglake.alerts;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
