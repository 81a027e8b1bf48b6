/** The SQL routes. */
@ApplicationModule(allowedDependencies = {"platform", "tenancy", "sql", "audit"})
@NullMarked
package org.siglake.query;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
