/** From a syntax tree to a plan: names resolved, searches expanded, files pruned. */
@NullMarked
package org.siglake.sql.plan;

import org.jspecify.annotations.NullMarked;
