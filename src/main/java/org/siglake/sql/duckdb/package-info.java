/** Writes a plan as DuckDB's SQL and runs it. */
@NullMarked
package org.siglake.sql.duckdb;

import org.jspecify.annotations.NullMarked;
