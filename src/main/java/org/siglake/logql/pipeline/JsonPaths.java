package org.siglake.logql.pipeline;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.siglake.errors.SiglakeException;
import org.siglake.logql.text.GoStrings;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * The parser {@code json} with expressions. An absent value gives an empty label.
 *
 * @param paths for each label, the keys and the positions in arrays that lead to its value
 */
public record JsonPaths(Map<String, List<Object>> paths) implements Parser {
  private static final Pattern STEP =
      Pattern.compile(
          "\\s*+(?:(?:^|\\.)\\s*+([A-Za-z_]\\w*+)|\\[\\s*+(?:(\\d{1,9})|\"([^\"]*+)\")\\s*+])\\s*+");

  /** Reads a path such as {@code servers[0]["user agent"].name}. */
  public static List<Object> path(String expression) {
    String text = expression.strip();
    List<Object> steps = new ArrayList<>();
    Matcher step = STEP.matcher(text).useAnchoringBounds(false);
    for (int at = 0; at < text.length() || steps.isEmpty(); at = step.end()) {
      if (!step.region(at, text.length()).lookingAt()) {
        throw SiglakeException.invalid(
            "%s is not a path into JSON, such as a.b[0][\"c-d\"].", GoStrings.quote(expression));
      }
      steps.add(
          step.group(2) != null
              ? Integer.valueOf(step.group(2))
              : requireNonNullElse(step.group(1), step.group(3)));
    }
    return steps;
  }

  @Override
  public void parse(Entry entry) {
    String start = entry.line().stripLeading();
    if (start.isEmpty()) {
      return;
    }
    if ("{[\"".indexOf(start.charAt(0)) < 0) {
      entry.fail(JsonFields.ERROR, "The line is not JSON.");
      return;
    }
    paths.forEach((name, path) -> entry.set(entry.unclaimed(name), find(entry.line(), path)));
  }

  private static String find(String line, List<Object> path) {
    try (JsonParser json = JsonFields.open(line)) {
      json.nextToken();
      for (Object step : path) {
        if (!enter(json, step)) {
          return "";
        }
      }
      if (json.currentToken().isScalarValue()) {
        return json.hasToken(JsonToken.VALUE_NULL) ? "" : json.getString();
      }
      int start = (int) json.currentTokenLocation().getCharOffset();
      return line.substring(
          start, (int) json.skipChildren().currentTokenLocation().getCharOffset() + 1);
    } catch (JacksonException e) {
      // As in Loki, a line that is cut short still gives the values before the cut.
      return "";
    }
  }

  /** Moves from the start of an object or an array to one of its values. */
  private static boolean enter(JsonParser json, Object step) {
    boolean inArray = step instanceof Integer;
    if (!json.hasToken(inArray ? JsonToken.START_ARRAY : JsonToken.START_OBJECT)) {
      return false;
    }
    for (int position = 0; !json.nextToken().isStructEnd(); position++) {
      Object here = inArray ? position : json.currentName();
      if (!inArray) {
        json.nextToken();
      }
      if (step.equals(here)) {
        return true;
      }
      json.skipChildren();
    }
    return false;
  }

  @Override
  public Set<String> names() {
    return paths.keySet();
  }

  @Override
  public boolean mayFail() {
    return true;
  }
}
