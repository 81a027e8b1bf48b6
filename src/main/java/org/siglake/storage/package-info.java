/** Durable files, the warehouse and the catalog database. */
@ApplicationModule(allowedDependencies = {"platform"})
@NullMarked
package org.siglake.storage;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
