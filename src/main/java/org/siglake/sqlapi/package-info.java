/** The routes of SQL, of jobs, of fields and of tails, over the query service. */
@ApplicationModule(
    allowedDependencies = {"http", "query", "query :: *", "search", "sql", "storage", "security"})
@NullMarked
package org.siglake.sqlapi;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
