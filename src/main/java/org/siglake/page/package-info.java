/** Serves the files of the web page, which then uses the public API like any other client. */
@ApplicationModule(allowedDependencies = {"http", "security"})
@NullMarked
package org.siglake.page;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
