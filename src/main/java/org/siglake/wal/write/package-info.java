/** Appends frames with a group commit, and seals what a dead writer has left. */
@NamedInterface("write")
@NullMarked
package org.siglake.wal.write;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
