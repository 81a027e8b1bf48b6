/** Live tail: rows as they arrive, with no replay. */
@ApplicationModule(allowedDependencies = {"security", "wal", "http", "ingest"})
@NullMarked
package org.siglake.tail;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
