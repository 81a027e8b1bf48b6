/**
 * Times, as every module counts and prints them, and search in sorted numbers. No Spring, no I/O.
 */
@ApplicationModule(allowedDependencies = {})
@NullMarked
package org.siglake.model;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
