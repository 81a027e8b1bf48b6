package org.siglake.benchmark;

import java.util.Locale;

/** A system in one state, under which results are kept. */
enum Subject {
  SIGLAKE("Siglake"),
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
}
