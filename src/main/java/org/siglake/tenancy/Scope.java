package org.siglake.tenancy;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What a credential may be used for. None includes another. */
public enum Scope {
  INGEST,
  QUERY,
  ADMIN;

  @JsonValue
  @Override
  public String toString() {
    return "siglake:" + name().toLowerCase(Locale.ROOT);
  }
}
