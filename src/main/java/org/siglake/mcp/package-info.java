/** A server of the Model Context Protocol, whose tools only read. */
@ApplicationModule(
    allowedDependencies = {"security", "http", "query", "query :: *", "sql", "search"})
@NullMarked
package org.siglake.mcp;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
