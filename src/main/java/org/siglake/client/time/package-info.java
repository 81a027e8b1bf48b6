/** Finds the times in log lines, and supplies the zone and the year that they leave out. */
@NullMarked
package org.siglake.client.time;

import org.jspecify.annotations.NullMarked;
