/** Rows as a frame of the WAL holds them, with the keys by which repeats are known. */
@NullMarked
package org.siglake.mapping.frame;

import org.jspecify.annotations.NullMarked;
