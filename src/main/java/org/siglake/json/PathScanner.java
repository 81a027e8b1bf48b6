package org.siglake.json;

import java.util.Arrays;
import org.siglake.bytes.ByteBuilder;

/**
 * Finds the values at the paths of a table in one pass over text that may be a JSON object, or a
 * part of one, or anything else. Not thread-safe.
 */
public final class PathScanner {
  private final PathTable paths;

  /** Where each path's value starts, or 0 if it has none. */
  private final int[] starts;

  private final RepeatedObjects<Boolean> objects = new RepeatedObjects<>();
  private final ByteBuilder name = new ByteBuilder();
  private byte[] json = new byte[0];
  private int end;

  public PathScanner(PathTable paths) {
    this.paths = paths;
    this.starts = new int[paths.size()];
  }

  /**
   * Reads as far as the text is JSON. Its bytes must not change while values are asked for.
   *
   * @return whether it begins as an object does
   */
  public boolean scan(ByteBuilder text) {
    Arrays.fill(starts, 0);
    json = text.array();
    end = text.length();
    int start = skipSpace(0);
    if (!is(start, '{') || !is(skipSpace(start + 1), '"')) {
      return false;
    }
    scanObject(PathTable.ROOT, start);
    return true;
  }

  /** Whether a path has a value that is not null, an object or an array. */
  public boolean has(int path) {
    return starts[path] != 0;
  }

  /** Replaces the target's bytes with the text at a path that {@link #has} a value. */
  public void read(int path, ByteBuilder target) {
    int start = starts[path];
    if (json[start] == '"') {
      unescape(start + 1, JsonText.closingQuote(json, start, end), target);
    } else {
      target.clear().append(json, start, JsonText.endOfValue(json, start, end));
    }
  }

  private int scanObject(int object, int start) {
    int at = skipSpace(start + 1);
    while (is(at, '"')) {
      int plainEnd = JsonText.quoteOrEscape(json, at + 1, end);
      int quote = is(plainEnd, '"') ? plainEnd : JsonText.closingQuote(json, at, end);
      int colon = skipSpace(quote + 1);
      int value = skipSpace(colon + 1);
      if (!is(colon, ':') || value >= end) {
        return end;
      }
      int path =
          quote == plainEnd
              ? paths.step(object, json, at + 1, quote)
              : escapedStep(object, at + 1, quote);
      at = skipSpace(scanValue(path, value));
      at = is(at, ',') ? skipSpace(at + 1) : at;
    }
    return is(at, '}') ? at + 1 : end;
  }

  private int escapedStep(int object, int start, int quote) {
    unescape(start, quote, name);
    return paths.step(object, name.array(), 0, name.length());
  }

  private int scanValue(int path, int start) {
    if (path != PathTable.NONE) {
      byte first = json[start];
      if (first == '{' && paths.continues(path)) {
        return scanObject(path, start);
      }
      if (first != '{' && first != '[' && first != 'n') {
        starts[path] = start;
      }
    }
    return RepeatedObjects.endOfValue(objects, json, start, end);
  }

  /** A string that is cut short counts as empty. */
  private void unescape(int start, int quote, ByteBuilder target) {
    JsonText.unescape(json, start, quote < end ? quote : start, target.clear());
  }

  private int skipSpace(int start) {
    return JsonText.skipSpace(json, start, end);
  }

  private boolean is(int at, char expected) {
    return at < end && json[at] == expected;
  }
}
