/** The reading half of Iceberg's REST catalog API. */
@ApplicationModule(allowedDependencies = {"catalog", "security", "http", "storage", "table"})
@NullMarked
package org.siglake.iceberg;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
