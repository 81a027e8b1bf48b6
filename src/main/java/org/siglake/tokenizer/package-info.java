/** Splits text into the tokens that a search matches. No Spring, no I/O. */
@ApplicationModule(allowedDependencies = {"json"})
@NullMarked
package org.siglake.tokenizer;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
