/** The SQL prompt, and the statements and commands that it shares with scripts. */
@NullMarked
package org.siglake.client.prompt;

import org.jspecify.annotations.NullMarked;
