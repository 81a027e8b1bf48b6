/** Finds the times in log lines, and supplies the zone and the year that they leave out. */
@NamedInterface
@NullMarked
package org.siglake.client.time;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
