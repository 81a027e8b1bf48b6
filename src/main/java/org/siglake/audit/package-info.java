/** Writes {@code query_audit}. */
@ApplicationModule(
    allowedDependencies = {
      "platform",
      "security",
      "mapping",
      "datafile",
      "datafile :: *",
      "table",
      "table :: *",
      "catalog",
      "storage :: *"
    })
@NullMarked
package org.siglake.audit;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
