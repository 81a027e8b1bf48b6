/** Tells a query which rows of a file, or of a batch on the heap, can matter. */
@NamedInterface("index")
@NullMarked
package org.siglake.datafile.index;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
