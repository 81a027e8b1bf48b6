/** Turns a typed log query into the tree that the equivalent SQL would give. */
@NullMarked
package org.siglake.sql.logquery;

import org.jspecify.annotations.NullMarked;
