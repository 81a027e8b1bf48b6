/** Commits that change a table's files, and the checks that make each happen at most once. */
@NamedInterface("commit")
@NullMarked
package org.siglake.table.commit;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
