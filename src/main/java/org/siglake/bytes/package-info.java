/** Builds, searches and quotes text as UTF-8 bytes, without making strings of it. */
@ApplicationModule(allowedDependencies = {})
@NullMarked
package org.siglake.bytes;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
