/** Finds what is left of a table whose own files are damaged, and gets it going again. */
@NullMarked
package org.siglake.table.repair;

import org.jspecify.annotations.NullMarked;
