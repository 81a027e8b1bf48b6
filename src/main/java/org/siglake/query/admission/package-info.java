/** Whose turn it is, and what the audit is told of each request. */
@NullMarked
package org.siglake.query.admission;

import org.jspecify.annotations.NullMarked;
