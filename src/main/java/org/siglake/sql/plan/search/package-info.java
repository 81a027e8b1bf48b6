/** How a search, or the name of a field, becomes conditions and values of SQL. */
@NullMarked
package org.siglake.sql.plan.search;

import org.jspecify.annotations.NullMarked;
