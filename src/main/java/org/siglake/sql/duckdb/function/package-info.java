/** Each function and operator in DuckDB's SQL, and those that call back into Java. */
@NullMarked
package org.siglake.sql.duckdb.function;

import org.jspecify.annotations.NullMarked;
