/** Tells an orchestrator and Prometheus how the process is. */
@ApplicationModule(allowedDependencies = {"security", "http"})
@NullMarked
package org.siglake.probes;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
