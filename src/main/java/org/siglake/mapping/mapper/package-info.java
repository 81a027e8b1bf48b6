/** The one path from a frame of the WAL to the columns of a table. */
@NullMarked
package org.siglake.mapping.mapper;

import org.jspecify.annotations.NullMarked;
