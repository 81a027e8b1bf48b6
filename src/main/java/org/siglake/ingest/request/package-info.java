/** What every protocol does with a request: decode it, account for it, write it. */
@NullMarked
package org.siglake.ingest.request;

import org.jspecify.annotations.NullMarked;
