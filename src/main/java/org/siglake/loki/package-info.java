/** Loki's HTTP API: its push on the ingest port, and its reads on the query port. */
@ApplicationModule(
    allowedDependencies = {
      "security",
      "wal",
      "http",
      "ingest",
      "ingest :: *",
      "query",
      "query :: *",
      "sql",
      "sql :: tree",
      "logql",
      "logql :: *",
      "patterns",
      "json"
    })
@NullMarked
package org.siglake.loki;

import org.jspecify.annotations.NullMarked;
import org.springframework.modulith.ApplicationModule;
