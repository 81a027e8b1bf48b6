/** Groups a sample of lines into templates, with their counts over time. No HTTP. */
@ApplicationModule(allowedDependencies = {"query", "sql", "sql :: tree"})
@NullMarked
package org.siglake.patterns;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
