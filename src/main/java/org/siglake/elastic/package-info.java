/** The part of Elasticsearch's API that shippers use. */
@ApplicationModule(
    allowedDependencies = {
      "platform",
      "security",
      "wal",
      "http",
      "mapping",
      "ingest",
      "ingest :: *"
    })
@NullMarked
package org.siglake.elastic;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
