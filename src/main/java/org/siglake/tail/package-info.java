/** Live tail: rows as they arrive, with no replay. */
@ApplicationModule(
    allowedDependencies = {"security", "platform", "wal", "http", "mapping", "ingest"})
@NullMarked
package org.siglake.tail;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
