/** The process: its roles, its memory budget and its threads. */
@ApplicationModule(allowedDependencies = {})
@NullMarked
package org.siglake.platform;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
