/** The SQL routes: admission, formats and jobs. */
@ApplicationModule(allowedDependencies = {"platform", "tenancy", "storage", "sql", "audit"})
@NullMarked
package org.siglake.query;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
