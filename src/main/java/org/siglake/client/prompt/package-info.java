/** The SQL prompt, and the statements and commands that it shares with scripts. */
@NamedInterface
@NullMarked
package org.siglake.client.prompt;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
