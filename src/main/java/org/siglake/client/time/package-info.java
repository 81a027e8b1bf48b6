/** Reads times, and settles from a whole file what each alone leaves open. */
@NamedInterface
@NullMarked
package org.siglake.client.time;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
