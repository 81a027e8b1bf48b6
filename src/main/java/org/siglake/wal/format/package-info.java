/** The names and the bytes of segments. */
@NamedInterface("format")
@NullMarked
package org.siglake.wal.format;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
