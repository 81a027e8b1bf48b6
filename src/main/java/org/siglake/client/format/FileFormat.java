package org.siglake.client.format;

import java.util.Locale;

/** The kinds of file that can be imported. */
public enum FileFormat {
  TEXT,
  NDJSON,
  JSON,
  CSV;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
