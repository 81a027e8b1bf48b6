package org.siglake.benchmark;

import java.util.Locale;
import java.util.stream.Stream;

/** The parts of a run that can be chosen. */
enum Phase {
  /** Both of the next two. */
  PEERS,
  VICTORIALOGS,
  DUCKDB,
  INGEST,
  DISK,
  /** Waits until five minutes after the load. */
  DIRECTORY,
  QUERIES,
  BUSY,

  GROWTH,
  /** Only with the rows of Kubernetes, sent by _bulk. */
  LOKI;

  Stream<Phase> parts() {
    return this == PEERS ? Stream.of(VICTORIALOGS, DUCKDB) : Stream.of(this);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
