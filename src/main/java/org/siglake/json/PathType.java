package org.siglake.json;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What lies at a path. */
public enum PathType {
  TEXT(0),
  LONG(1),
  DOUBLE(2),
  BOOL(3),
  DATETIME(4),
  BYTES(5),
  OBJECT(6),
  ARRAY(7);

  private final int bit;

  /** Files store a set of types as these bits. */
  PathType(int position) {
    this.bit = 1 << position;
  }

  int bit() {
    return bit;
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
