/** Commits that change a table's files, and the checks that make each happen at most once. */
@NullMarked
package org.siglake.table.commit;

import org.jspecify.annotations.NullMarked;
