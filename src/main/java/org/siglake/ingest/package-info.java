/** Takes the rows of any protocol into the WAL, with backpressure and without repeats. */
@ApplicationModule(allowedDependencies = {"http", "json", "storage", "wal"})
@NullMarked
package org.siglake.ingest;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
