/** Who is calling, and for which tenant. */
@ApplicationModule(allowedDependencies = {"platform"})
@NullMarked
package org.siglake.tenancy;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
