package org.siglake.mapping;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import org.siglake.errors.SiglakeException;

/** A pattern over index ids. Only {@code *} is special: it stands for any run of characters. */
public record IndexPattern(@JsonValue String text) {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public IndexPattern {
    if (text.isEmpty()) {
      throw SiglakeException.invalid("A pattern cannot be empty. To match every index, use \"*\".");
    }
  }

  public boolean matches(IndexId index) {
    String id = index.value();
    String[] pieces = text.split("\\*", -1);
    if (pieces.length == 1 || !id.startsWith(pieces[0])) {
      return id.equals(text);
    }
    // The earliest place for each piece leaves the most room for the rest: no need to go back.
    int at = pieces[0].length();
    for (int i = 1; i < pieces.length - 1; i++) {
      int found = id.indexOf(pieces[i], at);
      if (found < 0) {
        return false;
      }
      at = found + pieces[i].length();
    }
    return id.substring(at).endsWith(pieces[pieces.length - 1]);
  }
}
