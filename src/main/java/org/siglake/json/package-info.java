/** Reads JSON in place, as UTF-8 bytes: its values, members and paths. No Spring, no I/O. */
@ApplicationModule(allowedDependencies = {})
@NullMarked
package org.siglake.json;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
