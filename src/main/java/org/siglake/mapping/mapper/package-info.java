/** The one path from a frame of the WAL to the columns of a table. */
@NamedInterface("mapper")
@NullMarked
package org.siglake.mapping.mapper;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
