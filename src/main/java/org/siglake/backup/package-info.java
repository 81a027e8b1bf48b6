/**
 * Copies the WAL, the warehouse and the catalog as of one moment while servers run, and puts them
 * back.
 */
@ApplicationModule(allowedDependencies = {"catalog", "saved", "storage", "table", "wal"})
@NullMarked
package org.siglake.backup;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
