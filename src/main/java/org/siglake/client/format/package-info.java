/** Lines of a log to the JSON documents that an index takes. */
@NullMarked
package org.siglake.client.format;

import org.jspecify.annotations.NullMarked;
