package org.siglake.client;

import java.util.Locale;

/** The ways to print a query's result. The server writes all but the table. */
public enum ResultFormat {
  TABLE("application/json"),
  CSV("text/csv"),
  NDJSON("application/x-ndjson");

  private final String mediaType;

  ResultFormat(String mediaType) {
    this.mediaType = mediaType;
  }

  /** That of the server's answer. */
  String mediaType() {
    return mediaType;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
