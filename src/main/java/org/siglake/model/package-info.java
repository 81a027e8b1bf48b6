/** The values that every module speaks of: tenants and times. No Spring, no I/O. */
@ApplicationModule(allowedDependencies = {})
@NullMarked
package org.siglake.model;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
