/** Commits the WAL's sealed segments to their tables. */
@NamedInterface("drain")
@NullMarked
package org.siglake.compaction.drain;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
