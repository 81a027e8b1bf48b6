package org.siglake.sql.duckdb.function;

import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.siglake.sql.tree.Trees;

/**
 * {@code attr_get} in DuckDB's SQL.
 *
 * <p>DuckDB's JSON reader is several times faster than a call into Java, but it reformats numbers
 * (1.50 becomes 1.5) and knows one path at a time. So it answers where it is sure to agree with
 * {@link Attributes}, and Java answers the rest.
 */
public final class AttributeTemplates {
  /** Keys that need no escape in JSON or in a path, and whose parts need none in a pattern. */
  private static final Pattern PLAIN_KEY = Pattern.compile("[\\w@:-]++(?:\\.[\\w@:-]++){0,20}");

  /**
   * The lambdas name a value, so that it is computed once. LAST is the last part of the key: unless
   * an escape hides it, it is in the text of every object that has the key. The cases are: DuckDB
   * found nothing; it found what it cannot have reformatted; the one key of that name is followed
   * by the very text that it found.
   */
  private static final String TEMPLATE =
      """
      invoke(lambda json: invoke(lambda found:
        CASE
          WHEN found IS NULL THEN
            CASE WHEN contains(json, '{LAST}"') OR contains(json, '\\u') THEN {JAVA} END
          WHEN NOT regexp_matches(found, '^(?:[\\[{]|0$|-?\\d+(?:\\.\\d+|(?:\\.\\d+)?e.*)$)') THEN found
          WHEN (contains(json, '{LAST}":' || found || ',') OR contains(json, '{LAST}":' || found || '}'))
            AND NOT regexp_matches(json, '(?s){LAST}".*{LAST}"|\\\\u') THEN found
          ELSE {JAVA}
        END,
        CASE WHEN starts_with(json, '{') THEN {FOUND} END), {JSON})\
      """;

  private AttributeTemplates() {}

  static String of(SqlCall call) {
    String json = "CAST($1 AS TEXT)";
    return Trees.string(call.operand(1))
        .filter(PLAIN_KEY.asMatchPredicate())
        .map(key -> of(json, key))
        .orElse(JavaFunctions.ATTR_GET + "(" + json + ", $2)");
  }

  /** For the SQL of an object. */
  public static String of(String json, String key) {
    if (!PLAIN_KEY.matcher(key).matches()) {
      return JavaFunctions.ATTR_GET + "(" + json + ", " + Quoting.string(key) + ")";
    }
    String found =
        key.contains(".")
            ? "coalesce(" + extract(key) + ", " + extract(key.replace(".", "\".\"")) + ")"
            : extract(key);
    return TEMPLATE
        .replace("{LAST}", key.substring(key.lastIndexOf('.') + 1))
        .replace("{JAVA}", JavaFunctions.ATTR_GET + "(json, '" + key + "')")
        .replace("{FOUND}", found)
        .replace("{JSON}", json);
  }

  private static String extract(String path) {
    return "try(json_extract_string(json, '$.\"" + path + "\"'))";
  }
}
