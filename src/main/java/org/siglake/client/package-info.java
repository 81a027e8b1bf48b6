/** Importing files and running queries from the command line. Speaks HTTP only. */
@ApplicationModule(allowedDependencies = {"templates", "tokenizer"})
@NullMarked
package org.siglake.client;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
