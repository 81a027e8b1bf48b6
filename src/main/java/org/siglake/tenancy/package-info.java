/** The id of a tenant, which is part of every path and cache key. */
@ApplicationModule(allowedDependencies = {})
@NullMarked
package org.siglake.tenancy;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
