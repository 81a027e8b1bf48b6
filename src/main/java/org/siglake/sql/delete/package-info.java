/** Plans the predicate of a delete task, which must be read exactly. */
@NullMarked
package org.siglake.sql.delete;

import org.jspecify.annotations.NullMarked;
