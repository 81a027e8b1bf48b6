/** The Elasticsearch routes. */
@NullMarked
package org.siglake.ingest.bulk;

import org.jspecify.annotations.NullMarked;
