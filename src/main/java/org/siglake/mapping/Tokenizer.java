package org.siglake.mapping;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How the search functions split a text field into tokens. */
public enum Tokenizer {
  DEFAULT,
  RAW,
  STEM;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
