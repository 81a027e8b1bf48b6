/** The forms of a result. */
@NullMarked
package org.siglake.query.format;

import org.jspecify.annotations.NullMarked;
