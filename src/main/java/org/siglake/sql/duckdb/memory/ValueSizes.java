package org.siglake.sql.duckdb.memory;

import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.dialect.CommonTemplates;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.Trees;

/**
 * The memory that each function takes to make a text or an array, as SQL in which {@code $1} is the
 * first argument, {@code #1} its bytes, and {@code #*} the bytes of all.
 */
final class ValueSizes {
  /** A value in an array, with the slack of a vector that doubles as it fills. */
  private static final String ELEMENT = "32";

  private static final Map<String, String> BOUNDS =
      CommonTemplates.table(
          """
          translate        4 * #1
          url_encode       3 * #1
          encode           2 * #1
          to_hex           4 * #1
          to_char          16 * #2
          strftime         16 * #2
          $series          16 * siglake_steps($1, $2, $3)
          ||               #*
          concat           #*
          make_array       #*
          greatest         #*
          least            #*
          repeat           least(40000, #1 * TRY_CAST($2 AS DOUBLE))
          lpad             least(40000, 4 * TRY_CAST($2 AS DOUBLE))
          rpad             least(40000, 4 * TRY_CAST($2 AS DOUBLE))
          array_to_string  #1 + len($1) * #2
          """);

  private static final Set<String> NO_LONGER_THAN_THE_FIRST =
      Set.of(
          """
          lower upper reverse trim btrim ltrim rtrim split_part url_decode decode regexp_extract
          attr_get logfmt_get json_array_element_text\
          """
              .split("\\s"));

  private static final Set<String> MULTIPLYING =
      Set.of(
          "repeat",
          "lpad",
          "rpad",
          "array_to_string",
          "concat_ws",
          "regexp_match",
          Functions.SERIES);

  /**
   * What a call takes.
   *
   * @param bound costs next to nothing to compute
   * @param closer for when the bound is too much; it takes a pass or two over the first argument
   */
  record Size(String bound, @Nullable String closer) {}

  private ValueSizes() {}

  /** Nothing for a call whose value is small whatever it is given, or is one of its arguments. */
  static Optional<Size> of(SqlCall call) {
    String name =
        call.getOperator().equals(SqlStdOperatorTable.CONCAT) ? "||" : Functions.name(call);
    int count = call.operandCount();
    return Optional.ofNullable(
        switch (name) {
          case "cast", "try_cast" -> castsToText(call) ? bound("2 * #1") : null;
          case "left", "right" -> part(call.operand(1));
          case "substr", "substring" -> substring(call);
          case "concat_ws" -> bound("#* + " + count + " * #1");
          case "regexp_match" -> bound("#1 * (1 + " + brackets(call.operand(1)) + ")");
          case "replace" -> new Size("#1 + #1 * #3", "#1 + " + occurrences("0") + " * #3");
          case "regexp_replace" -> regexpReplace(count == 4 ? ", $4" : "");
          case "string_to_array" -> pieces(ELEMENT, occurrences("#1"));
          case "regexp_split_to_array", "regexp_extract_all", "regexp_count", "regexp_substr" ->
              pieces(ELEMENT, matches("$2", ", 'g'"));
          case Functions.JSON_KEYS, Functions.JSON_VALUES, Functions.JSON_ELEMENTS ->
              pieces(ELEMENT, "(#1 - strlen(replace(CAST($1 AS TEXT), ',', '')))");
          case "initcap" -> pieces("8 * " + ELEMENT, matches("'[\\pL\\pN]+'", ", 'g'"));
          default ->
              NO_LONGER_THAN_THE_FIRST.contains(name) ? bound("#1") : bound(BOUNDS.get(name));
        });
  }

  /** Whether a call can make far more than it is given. */
  static boolean multiplies(SqlCall call) {
    return MULTIPLYING.contains(Functions.name(call))
        || of(call).filter(size -> size.closer() != null).isPresent();
  }

  private static @Nullable Size bound(@Nullable String bound) {
    return bound == null ? null : new Size(bound, null);
  }

  private static boolean castsToText(SqlCall cast) {
    return CastType.of(cast) == CastType.TEXT || CastType.of(cast) == CastType.BYTEA;
  }

  private static Size substring(SqlCall call) {
    if (call.operandCount() == 3) {
      return part(call.operand(2));
    }
    return Trees.string(call.operand(1)).isPresent()
        ? pieces(ELEMENT, matches("$2", ", 'g'"))
        : new Size("#1", null);
  }

  private static Size part(SqlNode characters) {
    double most = Trees.decimal(characters).map(BigDecimal::doubleValue).orElse(-1.0);
    return new Size(most < 0 ? "#1" : "least(#1, " + (long) (4 * most) + ")", null);
  }

  private static long brackets(SqlNode pattern) {
    return Trees.string(pattern).orElse("").chars().filter(c -> c == '(').count();
  }

  /** Each group that the replacement names adds the whole text at most, over all matches. */
  private static Size regexpReplace(String flags) {
    String backslashes = "(#3 - strlen(replace(CAST($3 AS TEXT), '\\', '')))";
    return new Size(
        "#1 + (#1 + 1) * 2 * #3",
        "#1 + #1 * " + backslashes + " + " + matches("$2", flags) + " * #3");
  }

  private static Size pieces(String bytesOfEach, String cuts) {
    return new Size("#1 + (#1 + 1) * " + bytesOfEach, "#1 + (" + cuts + " + 1) * " + bytesOfEach);
  }

  /** How often the second argument is in the first. */
  private static String occurrences(String ifEmpty) {
    return "(CASE WHEN #2 > 0 THEN (#1 - strlen(replace($1, $2, ''))) / #2 ELSE %s END)"
        .formatted(ifEmpty);
  }

  private static String matches(String pattern, String flags) {
    String length = "strlen(regexp_replace($1, " + pattern + ", '%s'" + flags + "))";
    return "(" + length.replace("%s", "x") + " - " + length.replace("%s", "") + ")";
  }
}
