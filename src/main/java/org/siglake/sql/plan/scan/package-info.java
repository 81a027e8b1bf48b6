/** What each reference to a table has to read, after pruning. */
@NullMarked
package org.siglake.sql.plan.scan;

import org.jspecify.annotations.NullMarked;
