/** Rewrites small files as large ones, and promotes attributes to columns. */
@NullMarked
package org.siglake.compaction.merge;

import org.jspecify.annotations.NullMarked;
