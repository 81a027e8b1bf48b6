/** Selectors and the stages of a pipeline, with what each does to one line. */
@NamedInterface
@NullMarked
package org.siglake.logql.pipeline;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
