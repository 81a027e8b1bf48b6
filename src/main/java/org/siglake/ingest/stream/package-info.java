/** Live tail: rows as they arrive, with no replay. */
@NullMarked
package org.siglake.ingest.stream;

import org.jspecify.annotations.NullMarked;
