package org.siglake.sql.duckdb;

import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.siglake.sql.syntax.Trees;

/**
 * {@code attr_get} in DuckDB's SQL.
 *
 * <p>DuckDB's JSON reader is several times faster than a call into Java, but it reformats numbers
 * (1.50 becomes 1.5) and knows one path at a time. So it answers where it is sure to agree with
 * {@link Attributes}, and Java answers the rest.
 */
final class AttributeTemplates {
  /** Keys that need no escape, in a JSON path or in JSON. */
  private static final Pattern PLAIN_KEY = Pattern.compile("[\\w@:-]++(?:\\.[\\w@:-]++){0,20}");

  /** What DuckDB prints for an object, an array, or a number with a fraction or an exponent. */
  private static final String REFORMATTED = "'^(?:[\\[{]|-?\\d+(?:\\.\\d+|(?:\\.\\d+)?e.*)$)'";

  private AttributeTemplates() {}

  static String of(SqlCall call) {
    String key = Trees.string(call.operand(1)).orElse("");
    if (!PLAIN_KEY.matcher(key).matches()) {
      return JavaFunctions.ATTR_GET + "(CAST($1 AS TEXT), $2)";
    }
    String inJava = JavaFunctions.ATTR_GET + "(json, " + Quoting.string(key) + ")";
    // Unless an escape hides it, the last part of the key is in the text of any object that has it.
    String lastPart = Quoting.string(key.substring(key.lastIndexOf('.') + 1) + '"');
    String choice =
        "CASE WHEN found IS NULL THEN"
            + (" CASE WHEN contains(json, "
                + lastPart
                + ") OR contains(json, '\\u') THEN "
                + inJava
                + " END")
            + (" WHEN regexp_matches(found, " + REFORMATTED + ")")
            + (" OR found = '0' AND contains(json, '-0') THEN " + inJava)
            + " ELSE found END";
    String found = extract(key);
    if (key.contains(".")) {
      found = "coalesce(" + found + ", " + extract(key.replace(".", "\".\"")) + ")";
    }
    // The lambdas give a name to a value, so that it is computed once.
    return "invoke(lambda json: invoke(lambda found: "
        + choice
        + ", CASE WHEN starts_with(json, '{') THEN "
        + found
        + " END), CAST($1 AS TEXT))";
  }

  private static String extract(String path) {
    return "try(json_extract_string(json, '$.\"" + path + "\"'))";
  }
}
