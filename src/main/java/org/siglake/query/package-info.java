/** The query service: the queue, the deadline, cancellation, the audit and jobs. */
@ApplicationModule(
    allowedDependencies = {"security", "storage", "wal", "table", "search", "sql", "audit"})
@NullMarked
package org.siglake.query;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
