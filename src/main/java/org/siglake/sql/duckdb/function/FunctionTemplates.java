package org.siglake.sql.duckdb.function;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.siglake.sql.dialect.CommonTemplates;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;

/**
 * Each scalar function in DuckDB's SQL, with {@code $1} for its first argument and {@code $*} for
 * all. A function that is not named here has the same name and meaning in DuckDB.
 */
public final class FunctionTemplates {
  /** DuckDB does not count a value that it is building against its memory limit. */
  private static final int MAX_FILL = 10_000;

  /** No interrupt reaches a function until it has done a whole batch of rows. */
  private static final int MAX_EDIT_STEPS = 1_000_000;

  private static final Pattern NOT_A_GROUP = Pattern.compile("\\\\.|\\[\\^?]?[^]]*]|\\(\\?(?!P?<)");

  /**
   * The microsecond of the nanosecond before. Counted rows have their bucket, and no nanoseconds.
   */
  private static final String JUST_BEFORE =
      "make_timestamptz(epoch_us($2) - CASE WHEN $4 % 1000 = 0 THEN 1 ELSE 0 END)";

  /** By name, or by name and number of arguments. */
  private static final Map<String, String> TEMPLATES =
      CommonTemplates.table(
          """
          btrim                  trim($*)
          position               strpos($2, $1)
          octet_length           strlen($1)
          initcap                array_to_string(list_transform(regexp_extract_all($1, '[\\pL\\pN]+|[^\\pL\\pN]+'), lambda w: upper(w[1]) || lower(w[2:])), '')
          to_hex                 lower(to_hex($1))
          regexp_like            regexp_matches($*)
          regexp_count           len(regexp_extract_all($1, $2))
          regexp_substr          regexp_extract_all($1, $2)[1]
          log/1                  log10($1)
          div                    trunc($1 // $2)
          mod                    ($1 % $2)
          width_bucket           CAST(CASE WHEN $1 < $2 THEN 0 WHEN $1 >= $3 THEN $4 + 1 ELSE floor(($1 - $2) * $4 / ($3 - $2)) + 1 END AS BIGINT)
          date                   CAST($1 AS DATE)
          from_unixtime          to_timestamp($1)
          to_timestamp_millis    make_timestamptz(CAST($1 AS BIGINT) * 1000)
          to_timestamp_micros    make_timestamptz(CAST($1 AS BIGINT))
          to_timestamp_nanos     make_timestamptz(CAST($1 AS BIGINT) // 1000)
          to_unixtime            CAST(floor(epoch(CAST($1 AS TIMESTAMPTZ))) AS BIGINT)
          make_timestamp         make_timestamptz($*)
          strptime               CAST(strptime($*) AS TIMESTAMPTZ)
          epoch                  date_part('epoch', $1)
          epoch_ms               epoch_ms(CAST($1 AS TIMESTAMPTZ))
          epoch_us               epoch_us(CAST($1 AS TIMESTAMPTZ))
          date_diff              date_diff($1, CAST($2 AS TIMESTAMPTZ), CAST($3 AS TIMESTAMPTZ))
          age                    age(CAST($1 AS TIMESTAMPTZ), CAST($2 AS TIMESTAMPTZ))
          $divide_interval       ($1 / $2)
          nvl                    coalesce($*)
          nullif                 (CASE WHEN $1 = $2 THEN NULL ELSE $1 END)
          make_array             list_value($*)
          array_element          list_extract($1, $2)
          cardinality            len($1)
          json_array_element_text  try(json_extract_string(CAST($1 AS TEXT), '$[' || CAST($2 AS INTEGER) || ']'))
          jsonb_contains         siglake_json_contains(siglake_json($1), siglake_json($2))
          jsonb_exists           siglake_json_has(siglake_json($1), $2)
          logfmt_get             siglake_logfmt_get($*)
          $json_keys             json_extract_string(siglake_json_keys($1), '$[*]')
          $json_values           json_extract_string(siglake_json_values($1), '$[*]')
          $json_elements         json_extract_string(siglake_json_elements(siglake_json($1)), '$[*]')
          $series                siglake_series($*)
          """);

  private FunctionTemplates() {}

  static String of(SqlCall call) {
    String name = Functions.name(call);
    int arguments = call.operandCount();
    return switch (name) {
      case "cast", "try_cast" -> cast(call);
      case "attr_get" -> AttributeTemplates.of(call);
      case "extract", "date_part" -> datePart(Trees.stringArgument(call, 0));
      case "date_bin" -> dateBin("$2", arguments == 3 ? "$3" : "'1970-01-01'");
      case Functions.CLOSED_BIN -> dateBin(JUST_BEFORE, "$3");
      case "date_trunc" ->
          arguments == 2
              ? zoned("date_trunc($1, " + unzoned("$2") + ")")
              : ZoneTemplates.truncation();
      case "time_bucket" -> ZoneTemplates.bucket();
      case "timezone" -> ZoneTemplates.shifted("$2", "$1");
      case "at_time_zone" -> ZoneTemplates.shifted("$1", "$2");
      case "strftime" -> "strftime(" + unzoned("$1") + ", $2)";
      case "to_char" -> "strftime(" + unzoned("$1") + ", " + timeFormat(call) + ")";
      case "to_date" -> "CAST(strptime($1, " + timeFormat(call) + ") AS DATE)";
      case "to_timestamp" ->
          arguments == 2
              ? "CAST(strptime($1, " + timeFormat(call) + ") AS TIMESTAMPTZ)"
              : listed(name, arguments);
      case "repeat" -> "repeat($1, " + boundedCount("$2 * length($1)") + ")";
      case "lpad", "rpad" ->
          "%s($1, %s, %s)".formatted(name, boundedCount("$2"), arguments == 3 ? "$3" : "' '");
      case "substring" ->
          arguments == 2 && Trees.string(call.operand(1)).isPresent()
              ? "regexp_extract_all($1, $2, " + Math.min(1, groups(call)) + ")[1]"
              : listed(name, arguments);
      case "levenshtein" -> levenshtein();
      case "regexp_match" -> regexpMatch(call);
      case "encode" -> isHex(call) ? "lower(hex($1))" : "to_base64($1)";
      case "decode" -> isHex(call) ? "unhex($1)" : "from_base64($1)";
      default -> listed(name, arguments);
    };
  }

  public static String typeName(CastType type) {
    return switch (type) {
      case TIMESTAMP -> "TIMESTAMPTZ";
      case DECIMAL -> "DECIMAL(38, 9)";
      default -> type.name();
    };
  }

  private static String listed(String name, int arguments) {
    return TEMPLATES.getOrDefault(
        name + "/" + arguments, TEMPLATES.getOrDefault(name, name + "($*)"));
  }

  private static String cast(SqlCall call) {
    CastType type = CastType.of(call);
    String cast = Functions.name(call) + "($1 AS ";
    if (call.operandCount() > 2 && type == CastType.DECIMAL) {
      return cast + (call.operandCount() == 3 ? "DECIMAL($3, 0))" : "DECIMAL($3, $4))");
    }
    String converted = cast + typeName(type) + ")";
    return call.operandCount() > 2 && type == CastType.TEXT
        ? "left(" + converted + ", $3)"
        : converted;
  }

  private static String dateBin(String time, String origin) {
    return zoned(
        "time_bucket(CAST($1 AS INTERVAL), %s, %s)".formatted(unzoned(time), unzoned(origin)));
  }

  /** The same time without a zone. DuckDB's calendar for zoned times is four times slower. */
  private static String unzoned(String time) {
    return "make_timestamp(epoch_us(CAST(" + time + " AS TIMESTAMPTZ)))";
  }

  private static String zoned(String time) {
    return "make_timestamptz(epoch_us(" + time + "))";
  }

  /** PostgreSQL keeps the fraction of seconds and milliseconds, which DuckDB drops. */
  private static String datePart(String unit) {
    return switch (unit.toLowerCase(Locale.ROOT)) {
      case "second", "seconds" -> "(date_part('microsecond', $2) / 1e6)";
      case "millisecond", "milliseconds" -> "(date_part('microsecond', $2) / 1e3)";
      default -> "date_part($1, $2)";
    };
  }

  private static String timeFormat(SqlCall call) {
    return Quoting.string(TimeFormats.toStrftime(Trees.stringArgument(call, 1)));
  }

  /** The second argument, unless the text that it leads to would be too long. */
  private static String boundedCount(String length) {
    String refusal = "repeat, lpad and rpad make at most " + MAX_FILL + " characters";
    return "CAST(CASE WHEN %s > %s THEN error('%s') ELSE $2 END AS INTEGER)"
        .formatted(length, MAX_FILL, refusal);
  }

  /** The check is in an argument, since DuckDB computes a constant call even in a dead branch. */
  private static String levenshtein() {
    String refusal = "levenshtein takes texts whose sizes multiply to at most " + MAX_EDIT_STEPS;
    return "levenshtein($1, CASE WHEN strlen($1) * strlen($2) > %s THEN error('%s') ELSE $2 END)"
        .formatted(MAX_EDIT_STEPS, refusal);
  }

  /** The groups of the first match as an array, or the whole match if the pattern has none. */
  private static String regexpMatch(SqlCall call) {
    int groups = groups(call);
    String flags = call.operandCount() == 3 ? ", $3)" : ")";
    String values =
        IntStream.rangeClosed(Math.min(1, groups), groups)
            .mapToObj(group -> "regexp_extract($1, $2, " + group + flags)
            .collect(Collectors.joining(", "));
    return "(CASE WHEN regexp_matches($*) THEN [" + values + "] END)";
  }

  /** The number of capturing groups in the pattern that is a call's second argument. */
  private static int groups(SqlCall call) {
    String bare = NOT_A_GROUP.matcher(Trees.stringArgument(call, 1)).replaceAll("");
    return (int) bare.chars().filter(c -> c == '(').count();
  }

  private static boolean isHex(SqlCall call) {
    String format = Trees.stringArgument(call, 1);
    if (!format.equals("hex") && !format.equals("base64")) {
      throw SqlErrors.at(call, "The format must be 'hex' or 'base64', not '" + format + "'.");
    }
    return format.equals("hex");
  }
}
