/** Deletes what no table, query or consumer needs, and keeps room on the disk. */
@NamedInterface("cleanup")
@NullMarked
package org.siglake.wal.cleanup;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
