package org.siglake.benchmark;

import java.util.Locale;

/** A system in one set-up, under which results are kept. */
enum Subject {
  PLAIN("Siglake, `_bulk`, index off"),
  INDEXED("Siglake, `_bulk`, index on"),
  OTLP("Siglake, OTLP, index off"),
  PROMOTED("Siglake, promoted"),
  BUSY("Siglake, during ingest"),
  VICTORIALOGS("VictoriaLogs"),
  DUCKDB("DuckDB");

  private final String title;

  Subject(String title) {
    this.title = title;
  }

  String title() {
    return title;
  }

  String fileName() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean isSiglake() {
    return this != VICTORIALOGS && this != DUCKDB;
  }
}
