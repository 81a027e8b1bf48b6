/** Importing files and running queries from the command line. Speaks HTTP only. */
@ApplicationModule(allowedDependencies = {"mapping", "templates"})
@NullMarked
package org.siglake.client;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
