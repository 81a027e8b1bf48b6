/** Indexes: their routes, and which table a name stands for. */
@ApplicationModule(allowedDependencies = {"platform", "tenancy", "mapping", "table"})
@NullMarked
package org.siglake.catalog;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
