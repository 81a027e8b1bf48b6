/** The commands that work on what is stored, with no role and no port. */
@NullMarked
package org.siglake.cli.storage;

import org.jspecify.annotations.NullMarked;
