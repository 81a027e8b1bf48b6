package org.siglake.logql.pipeline;

import java.util.Map;
import java.util.Set;
import org.siglake.logql.text.GoStrings;
import org.siglake.logql.text.LabelNames;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;

/**
 * The parser {@code logfmt}.
 *
 * @param keys the key of each label that is asked for, or none for all that the line has
 * @param strict whether a pair that is not well formed is an error, and is not just skipped
 */
public record Logfmt(Map<String, String> keys, boolean strict, boolean keepEmpty)
    implements Parser {
  @Override
  public void parse(Entry entry) {
    keys.keySet().forEach(name -> entry.set(entry.unclaimed(name), ""));
    String line = entry.line();
    int at = 0;
    while (at < line.length()) {
      int next = line.charAt(at) <= ' ' ? at + 1 : readPair(line, at, entry);
      if (next < 0 && strict) {
        entry.fail("LogfmtParserErr", "The line is not logfmt at character %d.".formatted(-next));
        return;
      }
      at = next < 0 ? endOfWord(line, -next - 1) : next;
    }
  }

  /** Gives the end of the pair, or the position of its fault, counted from 1 and negated. */
  private int readPair(String line, int start, Entry entry) {
    int keyEnd = endOfToken(line, start);
    if (keyEnd == start || line.startsWith("\"", keyEnd)) {
      return -keyEnd - 1;
    }
    String key = line.substring(start, keyEnd);
    if (line.startsWith("=\"", keyEnd)) {
      return readQuoted(line, keyEnd + 1, key, entry);
    }
    int valueStart = line.startsWith("=", keyEnd) ? keyEnd + 1 : keyEnd;
    int end = endOfToken(line, valueStart);
    if (end < endOfWord(line, end)) {
      return -end - 1;
    }
    take(key, line.substring(valueStart, end), entry);
    return end;
  }

  private int readQuoted(String line, int quote, String key, Entry entry) {
    int end = GoStrings.closingQuote(line, quote);
    if (end >= line.length()) {
      return -line.length() - 1;
    }
    String value = line.substring(quote + 1, end);
    if (value.indexOf('\\') >= 0) {
      try (JsonParser json = JsonFields.open('"' + value + '"')) {
        value = json.nextStringValue();
      } catch (JacksonException e) {
        return -end - 1;
      }
    }
    take(key, value, entry);
    return end + 1;
  }

  private void take(String key, String value, Entry entry) {
    String name = LabelNames.of(key);
    if (keys.isEmpty() && !name.isEmpty() && (keepEmpty || !value.isEmpty())) {
      entry.extract(name, value);
    }
    keys.forEach(
        (label, wanted) -> {
          if (wanted.equals(key) || wanted.equals(name)) {
            entry.set(entry.unclaimed(label), value);
          }
        });
  }

  private static int endOfToken(String line, int start) {
    int at = start;
    while (at < line.length()
        && line.charAt(at) > ' '
        && line.charAt(at) != '='
        && line.charAt(at) != '"') {
      at++;
    }
    return at;
  }

  private static int endOfWord(String line, int start) {
    int at = start;
    while (at < line.length() && line.charAt(at) > ' ') {
      at++;
    }
    return at;
  }

  @Override
  public Set<String> names() {
    return keys.keySet();
  }

  @Override
  public boolean mayFail() {
    return strict;
  }
}
