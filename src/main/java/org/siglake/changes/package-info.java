/** The record of who changed or deleted an index, a template or rows. */
@ApplicationModule(allowedDependencies = {"http", "security", "storage"})
@NullMarked
package org.siglake.changes;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
