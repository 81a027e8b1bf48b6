/** Lines of a log to the JSON documents that an index takes. */
@NamedInterface
@NullMarked
package org.siglake.client.format;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.NamedInterface;
