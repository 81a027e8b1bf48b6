/** Appends frames with a group commit, and seals what a dead writer has left. */
@NullMarked
package org.siglake.wal.write;

import org.jspecify.annotations.NullMarked;
