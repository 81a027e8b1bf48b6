/** Writes a plan as Trino's SQL and runs it there. Nothing outside this package knows Trino. */
@NullMarked
package org.siglake.sql.trino;

import org.jspecify.annotations.NullMarked;
