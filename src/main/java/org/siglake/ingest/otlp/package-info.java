/** OTLP logs, over HTTP and gRPC. */
@NullMarked
package org.siglake.ingest.otlp;

import org.jspecify.annotations.NullMarked;
