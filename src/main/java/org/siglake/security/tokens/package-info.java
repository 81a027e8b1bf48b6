/** Static tokens: those of a flag, and those of a file that is read again when it changes. */
@NullMarked
package org.siglake.security.tokens;

import org.jspecify.annotations.NullMarked;
