/** Stores what is pushed as to Loki. */
@NullMarked
package org.siglake.loki.push;

import org.jspecify.annotations.NullMarked;
