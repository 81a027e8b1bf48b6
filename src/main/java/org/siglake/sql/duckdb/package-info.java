/** Writes a plan as DuckDB's SQL and runs it. Nothing outside this package knows DuckDB. */
@NullMarked
package org.siglake.sql.duckdb;

import org.jspecify.annotations.NullMarked;
