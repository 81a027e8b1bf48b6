/** Turns the text of a query into a selection or a metric. */
@NamedInterface
@NullMarked
package org.siglake.logql.syntax;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
