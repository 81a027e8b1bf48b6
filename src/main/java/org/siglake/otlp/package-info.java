/** OTLP logs and spans, over HTTP and gRPC. */
@ApplicationModule(allowedDependencies = {"security", "wal", "http", "ingest", "ingest :: *"})
@NullMarked
package org.siglake.otlp;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
