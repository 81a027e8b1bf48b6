/** Index templates: the stored and the built-in ones, and which of them an index id gets. */
@ApplicationModule(allowedDependencies = {"security", "http", "storage", "tokenizer"})
@NullMarked
package org.siglake.templates;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
