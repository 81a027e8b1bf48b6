/** Where the common senders put each part of an event, and how they spell levels. */
@NullMarked
package org.siglake.mapping.sender;

import org.jspecify.annotations.NullMarked;
