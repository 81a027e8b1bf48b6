/** The names and the bytes of segments. */
@NullMarked
package org.siglake.wal.format;

import org.jspecify.annotations.NullMarked;
