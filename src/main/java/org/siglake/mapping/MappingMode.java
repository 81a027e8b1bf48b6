package org.siglake.mapping;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What becomes of the fields of a document that its mapping does not declare. */
public enum MappingMode {
  /** They are kept in {@code attributes}. */
  DYNAMIC,
  /** They are dropped. */
  LENIENT,
  /** They are kept in {@code attributes}, and the row is counted. */
  STRICT;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
