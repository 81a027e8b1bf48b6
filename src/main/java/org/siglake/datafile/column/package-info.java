/** The values of one column on the heap: plain, as a dictionary, or compressed. */
@NullMarked
package org.siglake.datafile.column;

import org.jspecify.annotations.NullMarked;
