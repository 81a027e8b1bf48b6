/** Jaeger's read API, in both its generations, over a table of spans. */
@ApplicationModule(
    allowedDependencies = {"security", "http", "query", "query :: *", "sql", "logql :: text"})
@NullMarked
package org.siglake.jaeger;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
