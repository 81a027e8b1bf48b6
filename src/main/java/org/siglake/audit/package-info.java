/** Writes {@code query_audit}. */
@ApplicationModule(
    allowedDependencies = {
      "platform",
      "security",
      "mapping",
      "storage",
      "datafile",
      "datafile :: *",
      "table",
      "catalog"
    })
@NullMarked
package org.siglake.audit;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
