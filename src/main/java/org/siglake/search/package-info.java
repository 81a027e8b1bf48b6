/** The search language: from what people type to a filter tree. No SQL, no Spring, no I/O. */
@ApplicationModule(allowedDependencies = {"tokenizer"})
@NullMarked
package org.siglake.search;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
