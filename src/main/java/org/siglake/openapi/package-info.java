/** Describes the routes of each port. */
@ApplicationModule(allowedDependencies = {"security", "http"})
@NullMarked
package org.siglake.openapi;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
