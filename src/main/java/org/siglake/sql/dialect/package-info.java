/** The walk over a plan's tree that writes it as SQL, for whichever engine has a dialect. */
@NullMarked
package org.siglake.sql.dialect;

import org.jspecify.annotations.NullMarked;
