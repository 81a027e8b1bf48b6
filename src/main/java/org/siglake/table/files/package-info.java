/** The data files of a table, now and in its past, and their copies in this process. */
@NullMarked
package org.siglake.table.files;

import org.jspecify.annotations.NullMarked;
