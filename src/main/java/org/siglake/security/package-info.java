/** Who is calling, and for which tenant. */
@ApplicationModule(allowedDependencies = {"platform", "http"})
@NullMarked
package org.siglake.security;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
