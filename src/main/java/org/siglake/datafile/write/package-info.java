/** Sorts rows into new data files, and merges files. */
@NamedInterface("write")
@NullMarked
package org.siglake.datafile.write;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
