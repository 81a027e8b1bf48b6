/** Strings, numbers, units and regular expressions in the forms that Go gives them. */
@NamedInterface
@NullMarked
package org.siglake.logql.text;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
