/** Writes a plan as Trino's SQL and runs it there. */
@NullMarked
package org.siglake.sql.trino;

import org.jspecify.annotations.NullMarked;
