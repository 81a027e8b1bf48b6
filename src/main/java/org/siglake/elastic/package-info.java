/** The part of Elasticsearch's API that shippers use. */
@ApplicationModule(
    allowedDependencies = {"json", "security", "wal", "http", "ingest", "ingest :: *"})
@NullMarked
package org.siglake.elastic;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
