/** Sees tables as streams with labels, and moves what it can of a pipeline into SQL. */
@NamedInterface
@NullMarked
package org.siglake.logql.scan;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
