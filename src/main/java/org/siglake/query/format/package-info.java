/** The forms of a result. */
@NamedInterface("format")
@NullMarked
package org.siglake.query.format;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
