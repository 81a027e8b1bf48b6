/** Who is calling, and for which tenant. */
@ApplicationModule(allowedDependencies = {"http"})
@NullMarked
package org.siglake.security;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
