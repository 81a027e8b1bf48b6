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

  /** Reads an index id or a pattern that could match one. Ingest turns dots into hyphens. */
  public static IndexPattern parse(String text) {
    String stored = text.replace('.', '-');
    if (IndexId.tryParse(stored.replace('*', 'x')).isEmpty()) {
      throw SiglakeException.invalid(
          "Invalid index \"%s\": give an index id, or a pattern such as app-*.", text);
    }
    return new IndexPattern(stored);
  }

  public boolean matches(IndexId index) {
    return matches(index.value());
  }

  /** Whether it matches all that another does, whose stars only its own can stand for. */
  boolean covers(IndexPattern other) {
    return matches(other.text);
  }

  private boolean matches(String id) {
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
