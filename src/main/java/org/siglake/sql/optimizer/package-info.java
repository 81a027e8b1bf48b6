/** Rewrites a plan to read less, with the same answer. */
@NullMarked
package org.siglake.sql.optimizer;

import org.jspecify.annotations.NullMarked;
