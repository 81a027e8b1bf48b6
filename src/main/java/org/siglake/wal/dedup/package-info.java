/** Knows rows that are sent again, by their keys. */
@NullMarked
package org.siglake.wal.dedup;

import org.jspecify.annotations.NullMarked;
