/** Takes a log's records out of what a runtime, a server or an export has wrapped them in. */
@NullMarked
package org.siglake.client.container;

import org.jspecify.annotations.NullMarked;
