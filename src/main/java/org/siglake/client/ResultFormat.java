package org.siglake.client;

import java.util.Locale;

/** The ways to print a query's result. The server writes those that are streamed. */
public enum ResultFormat {
  TABLE("application/json"),
  EXPANDED("application/json"),
  CSV("text/csv"),
  NDJSON("application/x-ndjson");

  private final String mediaType;

  ResultFormat(String mediaType) {
    this.mediaType = mediaType;
  }

  public boolean isStreamed() {
    return this == CSV || this == NDJSON;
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
