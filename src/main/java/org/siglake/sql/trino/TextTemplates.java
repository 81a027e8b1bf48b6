package org.siglake.sql.trino;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.Trees;

/** {@code attr_get} and regular expressions in Trino's SQL. */
final class TextTemplates {
  /** Each dot of a key doubles the paths that it may spell. */
  private static final int MAX_KEY_PARTS = 6;

  /** One step of a regular expression, of those kinds that both engines can be made to agree on. */
  private static final Pattern STEP =
      Pattern.compile(
          "\\\\[dDwWsSnt\\p{Punct}]|\\[\\^?(?:\\\\[-.\\\\\\[\\]]|[^\\\\\\[\\]&])++]|\\(\\?:|\\((?!\\?)"
              + "|(?:[*+?]|\\{\\d+(?:,\\d*)?})(?![*+{])|[^\\\\\\[({*+?]");

  private static final Map<String, String> STEPS =
      Map.of(
          "^", "\\A",
          "$", "\\z",
          ".", "[^\\n]",
          "\\d", "[0-9]",
          "\\D", "[^0-9]",
          "\\w", "[0-9A-Za-z_]",
          "\\W", "[^0-9A-Za-z_]",
          "\\s", "[\\t\\n\\f\\r ]",
          "\\S", "[^\\t\\n\\f\\r ]");

  private TextTemplates() {}

  /** Trino's \d and \w know all of Unicode, and its $ also matches before a last line break. */
  static String regexp(SqlCall call) {
    Optional<String> source = Trees.string(call.operand(1));
    if (source.isEmpty() || call.operandCount() > 2) {
      throw TrinoSql.refuse(call, "a regular expression that is computed or has flags");
    }
    StringBuilder pattern = new StringBuilder();
    Matcher step = STEP.matcher(source.get());
    for (int at = 0; at < source.get().length(); at = step.end()) {
      if (!step.region(at, source.get().length()).lookingAt()) {
        throw TrinoSql.refuse(call, "this regular expression, from its character " + (at + 1));
      }
      pattern.append(STEPS.getOrDefault(step.group(), step.group()));
    }
    return "regexp_like($1, " + TrinoSql.string(pattern.toString()) + ")";
  }

  /**
   * Tries the paths that a key may spell, in the order of {@link Attributes#get}.
   *
   * @param inner whether the value only goes to another attr_get, to which white space is nothing
   */
  static String attribute(SqlCall call, boolean inner) {
    String key =
        Trees.string(call.operand(1))
            .orElseThrow(() -> TrinoSql.refuse(call, "attr_get with a computed key"));
    List<String> parts = Splitter.on('.').splitToList(key);
    // Trino would take a number for a position in an array too.
    if (parts.size() > MAX_KEY_PARTS
        || parts.stream().anyMatch(part -> part.matches("[-+]?\\d*"))) {
      throw TrinoSql.refuse(
          call,
          "attr_get with a key of over "
              + MAX_KEY_PARTS
              + " parts, or with a numeric or empty one");
    }
    boolean outer = Functions.name(call.operand(0)).equals("attr_get");
    // An inner call may have dropped white space, so its text proves nothing about the stored one.
    String differs =
        inner
            ? "strpos(replace(j, ' '), replace(%s, ' ')) = 0"
            : outer ? "%s IS NOT NULL" : "strpos(j, %s) = 0";
    String values =
        Stream.concat(Stream.of(step(parts)), nestedPaths(parts))
            .map(path -> value(TrinoSql.string("$" + path), differs))
            .collect(Collectors.joining(", "));
    return "transform(ARRAY[CAST($1 AS VARCHAR)], j -> IF(try(json_parse(j)) IS NOT NULL, coalesce("
        + values
        + ")))[1]";
  }

  private static Stream<String> nestedPaths(List<String> parts) {
    List<String> paths = new ArrayList<>();
    for (int split = 1; split < parts.size(); split++) {
      String parent = step(parts.subList(0, split));
      List<String> rest = parts.subList(split, parts.size());
      nestedPaths(rest).forEach(path -> paths.add(parent + path));
      paths.add(parent + step(rest));
    }
    return paths.stream();
  }

  private static String step(List<String> parts) {
    return "[\"" + String.join(".", parts).replace("\\", "\\\\").replace("\"", "\\\"") + "\"]";
  }

  /** Trino keeps the spelling of a scalar, but writes an object or an array anew. */
  private static String value(String path, String differs) {
    String rewritten = "nullif(json_format(json_extract(j, " + path + ")), 'null')";
    return "json_extract_scalar(j, %s), IF(%s, %s, %s)"
        .formatted(
            path,
            differs.formatted(rewritten),
            TrinoSql.fail("attr_get of an object or an array that Trino would spell differently"),
            rewritten);
  }
}
