/** Counts the fields of a table, and the values of one. */
@NullMarked
package org.siglake.sql.fields;

import org.jspecify.annotations.NullMarked;
