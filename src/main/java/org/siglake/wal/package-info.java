/** The write-ahead log: lanes, segments and their recovery. It maps no document. */
@ApplicationModule(
    type = ApplicationModule.Type.OPEN,
    allowedDependencies = {"storage"})
@NullMarked
package org.siglake.wal;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
