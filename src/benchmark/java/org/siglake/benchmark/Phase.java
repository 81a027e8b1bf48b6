package org.siglake.benchmark;

import java.util.Locale;
import java.util.stream.Stream;

/** The parts of a run that can be chosen. */
enum Phase {
  /** Both of the next two. */
  PEERS,
  VICTORIALOGS,
  DUCKDB,
  /** The next three. */
  INGEST,
  INGEST_OFF,
  INGEST_ON,
  OTLP,
  DISK,
  QUERIES,
  BUSY,
  PROMOTION,
  GROWTH;

  Stream<Phase> parts() {
    return switch (this) {
      case PEERS -> Stream.of(VICTORIALOGS, DUCKDB);
      case INGEST -> Stream.of(INGEST_OFF, INGEST_ON, OTLP);
      default -> Stream.of(this);
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
