/** Durable files, the warehouse and the catalog database. */
@ApplicationModule(
    type = ApplicationModule.Type.OPEN,
    allowedDependencies = {})
@NullMarked
package org.siglake.storage;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
