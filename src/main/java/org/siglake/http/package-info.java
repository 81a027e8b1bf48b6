/** The web server: its ports, which route answers on which, slow clients and errors. */
@ApplicationModule(allowedDependencies = {})
@NullMarked
package org.siglake.http;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
