/** What can go wrong, in words for the caller and in codes for every protocol. */
@ApplicationModule(allowedDependencies = {})
@NullMarked
package org.siglake.errors;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
