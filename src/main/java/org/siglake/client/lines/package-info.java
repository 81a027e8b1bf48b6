/** Searches and follows logs, and prints their rows as lines. */
@NamedInterface
@NullMarked
package org.siglake.client.lines;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
