/** OTLP logs and spans, over HTTP and gRPC. */
@ApplicationModule(
    allowedDependencies = {
      "security",
      "platform",
      "wal",
      "http",
      "mapping",
      "ingest",
      "ingest :: *"
    })
@NullMarked
package org.siglake.otlp;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
