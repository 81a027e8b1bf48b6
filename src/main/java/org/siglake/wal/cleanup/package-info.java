/** Deletes what no table, query or consumer needs, and keeps room on the disk. */
@NullMarked
package org.siglake.wal.cleanup;

import org.jspecify.annotations.NullMarked;
