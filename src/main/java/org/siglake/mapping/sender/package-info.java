/** Where the common senders put each part of an event, and how they spell levels. */
@NamedInterface("sender")
@NullMarked
package org.siglake.mapping.sender;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
