/** The query service: the queue, the deadline, cancellation, the audit and jobs. No HTTP. */
@ApplicationModule(
    allowedDependencies = {
      "platform",
      "security",
      "mapping",
      "storage",
      "wal",
      "table",
      "sql",
      "audit"
    })
@NullMarked
package org.siglake.query;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
