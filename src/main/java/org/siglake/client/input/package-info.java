/** Files and pipes to lines of text, whatever their compression and encoding. */
@NullMarked
package org.siglake.client.input;

import org.jspecify.annotations.NullMarked;
