/** Knows rows that are sent again, by their keys. */
@NamedInterface("dedup")
@NullMarked
package org.siglake.wal.dedup;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
