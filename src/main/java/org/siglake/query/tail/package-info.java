/** Follows tables by the order of arrival, one question after another. */
@NamedInterface
@NullMarked
package org.siglake.query.tail;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
