/** What every module shares: error codes, the memory budget, roles and ports. */
@ApplicationModule(allowedDependencies = {})
@NullMarked
package org.siglake.platform;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
