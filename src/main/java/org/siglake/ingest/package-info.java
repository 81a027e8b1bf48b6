/** OTLP and Elasticsearch bulk requests in, WAL frames out. */
@ApplicationModule(
    allowedDependencies = {"platform", "http", "tenancy", "mapping", "storage", "wal"})
@NullMarked
package org.siglake.ingest;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
