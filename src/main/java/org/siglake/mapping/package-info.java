/** Index configs and field types; documents to Arrow columns. No Spring, no I/O. */
@ApplicationModule(
    type = ApplicationModule.Type.OPEN,
    allowedDependencies = {"json", "tokenizer"})
@NullMarked
package org.siglake.mapping;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
