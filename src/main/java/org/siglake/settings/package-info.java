/** How a module declares its settings, and how flags, variables and a file are bound to them. */
@ApplicationModule(allowedDependencies = {})
@NullMarked
package org.siglake.settings;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
