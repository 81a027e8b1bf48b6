package org.siglake.sql.tree;

import static java.util.Objects.requireNonNull;
import static org.siglake.sql.tree.Signature.Result.BOOLEAN;
import static org.siglake.sql.tree.Signature.Result.FIRST;
import static org.siglake.sql.tree.Signature.Result.INTERVAL;
import static org.siglake.sql.tree.Signature.Result.NAMED;
import static org.siglake.sql.tree.Signature.Result.NUMBER;
import static org.siglake.sql.tree.Signature.Result.SAME;
import static org.siglake.sql.tree.Signature.Result.STEPPED;
import static org.siglake.sql.tree.Signature.Result.TEXT;
import static org.siglake.sql.tree.Signature.Result.TIME;
import static org.siglake.sql.tree.Signature.Result.UNKNOWN;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.util.Optionality;
import org.siglake.sql.tree.Signature.Result;

/** The closed list of functions. A name that is not here never reaches an engine. */
public final class Functions {
  /**
   * The clauses of an aggregate call travel as its last arguments, wrapped in calls named so.
   * Calcite then has one shape to check, whichever of them are combined.
   */
  public static final String CLAUSE_MARK = "$clause_";

  public static final String ORDER_CLAUSE = CLAUSE_MARK + "order";
  public static final String FILTER_CLAUSE = CLAUSE_MARK + "filter";
  public static final String IGNORE_NULLS_CLAUSE = CLAUSE_MARK + "ignore_nulls";

  /** Division of an interval, which unlike that of integers keeps the remainder. */
  public static final String DIVIDE_INTERVAL = "$divide_interval";

  /** As {@code attr_get}, for what is in the attributes themselves and never in a column. */
  public static final String STORED_ATTRIBUTE = "$stored_attribute";

  /**
   * As {@code date_bin} with an origin, of buckets that include their end and not their start. A
   * fourth argument has the time in nanoseconds.
   */
  public static final String CLOSED_BIN = "$closed_bin";

  /** Holds the keys of {@code DISTINCT ON}. */
  public static final String DISTINCT_ON = "$distinct_on";

  // These give arrays, and are typed as their elements are.
  public static final String SERIES = "$series";
  public static final String JSON_KEYS = "$json_keys";
  public static final String JSON_VALUES = "$json_values";
  public static final String JSON_ELEMENTS = "$json_elements";

  // These give a row for each part of some JSON.
  public static final String EACH_MEMBER = "json_each jsonb_each json_each_text jsonb_each_text";
  public static final String EACH_KEY = "json_object_keys jsonb_object_keys";
  public static final String EACH_ELEMENT =
      "json_array_elements jsonb_array_elements json_array_elements_text jsonb_array_elements_text";

  /** The functions that take a path such as {@code '$.a.b'}. */
  public static final String OF_PATH =
      "json_value jsonb_value json_query json_extract jsonb_extract json_extract_string"
          + " json_extract_scalar json_extract_text get_json_object";

  /** Those that take one key in each argument. */
  public static final String OF_KEYS =
      "json_extract_path jsonb_extract_path json_extract_path_text jsonb_extract_path_text";

  /** Other dialects' names, each before ours. */
  private static final Map<String, String> SYNONYMS =
      Splitter.on(CharMatcher.whitespace())
          .omitEmptyStrings()
          .withKeyValueSeparator('=')
          .split(
              """
              arg_max=max_by argmax=max_by arg_min=min_by argmin=min_by arbitrary=any_value
              countif=count_if list=array_agg quantile_cont=percentile_cont
              quantile_disc=percentile_disc approx_quantile=approx_percentile_cont
              approx_percentile=approx_percentile_cont
              len=length lcase=lower ucase=upper instr=strpos string_split=string_to_array
              split=string_to_array list_contains=array_contains
              datetrunc=date_trunc datepart=date_part datediff=date_diff today=current_date
              jsonb_array_length=json_array_length json_contains=jsonb_contains
              """);

  private static final int MANY = Integer.MAX_VALUE;
  private static final int MAX_KEYS = 100;
  private static final SortedMap<String, SqlFunction> BY_NAME = new TreeMap<>();
  private static final IdentityHashMap<SqlOperator, Signature> SIGNATURES = new IdentityHashMap<>();

  static {
    defineSearch();
    defineText();
    defineNumbers();
    defineTimes();
    defineJson();
    defineSets();
    defineOthers();
    defineAggregates();
    defineWindows();
    SYNONYMS.forEach((name, ours) -> BY_NAME.put(name, requireNonNull(BY_NAME.get(ours))));
  }

  /** Where a function may stand. */
  private enum Role {
    SCALAR,
    AGGREGATE,
    /** Only with OVER. */
    WINDOW
  }

  private Functions() {}

  /** The names that a query may call, in order. */
  public static List<String> names() {
    return BY_NAME.keySet().stream().filter(name -> !name.startsWith("$")).toList();
  }

  /** Our name for a function. */
  public static String ourName(String name) {
    return SYNONYMS.getOrDefault(name, name);
  }

  /** A call of a function that is known to be on the list. */
  public static SqlCall call(String name, SqlParserPos position, SqlNode... arguments) {
    return requireNonNull(BY_NAME.get(name), name).createCall(position, arguments);
  }

  /** The signature of the function that a node calls, if it calls one. */
  public static Optional<Signature> signature(SqlNode node) {
    return node instanceof SqlCall call
        ? Optional.ofNullable(SIGNATURES.get(call.getOperator()))
        : Optional.empty();
  }

  /** The name of the function that a node calls, or "" if it calls none. */
  public static String name(SqlNode node) {
    return signature(node).map(Signature::name).orElse("");
  }

  public static boolean isAggregate(String name) {
    return BY_NAME.get(name) instanceof SqlAggFunction;
  }

  /** The function that a caller's call names, if it exists and takes that many arguments. */
  public static SqlFunction resolve(String name, SqlNode call, int arguments) {
    SqlFunction function = name.startsWith("$") ? null : BY_NAME.get(name);
    if (function == null) {
      throw SqlErrors.at(call, "Unknown function \"%s\".%s", name, hint(name));
    }
    requireNonNull(SIGNATURES.get(function)).checkArguments(call, arguments);
    return function;
  }

  /** What does the work of another dialect's function, else the name most like this one. */
  private static String hint(String name) {
    if (name.equals("time_bucket_gapfill")) {
      return " To fill gaps, LEFT JOIN the buckets to a generate_series of their times.";
    }
    return SqlErrors.suggestion(name, names());
  }

  private static void defineSearch() {
    scalar(TEXT, 2, 2, "attr_get", STORED_ATTRIBUTE);
    scalar(BOOLEAN, 2, 2, "match_terms match_any match_phrase match_prefix");
    scalar(BOOLEAN, 1, 2, "search");
    scalar(TEXT, 1, 1, "field");
    scalar(UNKNOWN, 1, 1, "field_values");
  }

  private static void defineText() {
    scalar(TEXT, 1, 1, "lower upper initcap reverse md5 sha256 chr to_hex url_decode url_encode");
    scalar(TEXT, 1, 2, "trim btrim ltrim rtrim");
    scalar(TEXT, 2, 2, "left right repeat encode to_char regexp_substr");
    scalar(TEXT, 2, 3, "substr substring lpad rpad regexp_extract");
    scalar(TEXT, 3, 3, "replace translate split_part");
    scalar(TEXT, 2, 2, "logfmt_get strftime");
    scalar(TEXT, 3, 4, "regexp_replace");
    scalar(TEXT, 1, MANY, "concat");
    scalar(TEXT, 2, MANY, "concat_ws");
    scalar(NUMBER, 1, 1, "length char_length character_length octet_length bit_length ascii");
    scalar(NUMBER, 2, 2, "strpos position levenshtein regexp_count");
    scalar(BOOLEAN, 2, 2, "starts_with ends_with contains");
    scalar(BOOLEAN, 2, 3, "regexp_like regexp_matches");
    scalar(UNKNOWN, 2, 2, "decode string_to_array regexp_split_to_array");
    scalar(UNKNOWN, 2, 3, "regexp_match regexp_extract_all");
  }

  private static void defineNumbers() {
    scalar(NUMBER, 0, 0, "pi random");
    scalar(NUMBER, 1, 1, "abs sign ceil ceiling floor sqrt cbrt exp ln log10 log2");
    scalar(NUMBER, 1, 1, "sin cos tan cot asin acos atan degrees radians");
    scalar(NUMBER, 1, 2, "round trunc log");
    scalar(NUMBER, 2, 2, "power pow mod div atan2 gcd lcm");
    scalar(NUMBER, 4, 4, "width_bucket");
    scalar(BOOLEAN, 1, 1, "isnan isfinite");
  }

  private static void defineTimes() {
    scalar(TIME, 0, 0, "now current_timestamp current_date");
    scalar(TIME, 1, 1, "date from_unixtime");
    scalar(TIME, 1, 1, "to_timestamp_millis to_timestamp_micros to_timestamp_nanos");
    scalar(TIME, 1, 2, "to_timestamp");
    scalar(TIME, 2, 2, "to_date strptime timezone at_time_zone");
    scalar(TIME, 2, 3, "date_trunc date_bin time_bucket");
    scalar(TIME, 4, 4, CLOSED_BIN);
    scalar(TIME, 3, 3, "make_date");
    scalar(TIME, 6, 6, "make_timestamp");
    scalar(NUMBER, 1, 1, "to_unixtime epoch epoch_ms epoch_us");
    scalar(NUMBER, 3, 3, "date_diff");
    scalar(NUMBER, 2, 2, "extract date_part");
    scalar(INTERVAL, 2, 2, "age", DIVIDE_INTERVAL);
  }

  private static void defineJson() {
    scalar(TEXT, 2, 2, OF_PATH);
    scalar(TEXT, 2, MAX_KEYS, OF_KEYS);
    scalar(BOOLEAN, 2, 2, "jsonb_contains jsonb_contained");
    scalar(BOOLEAN, 2, 2, "jsonb_exists jsonb_exists_any jsonb_exists_all");
  }

  private static void defineSets() {
    scalar(FIRST, 1, MANY, "unnest");
    scalar(STEPPED, 2, 4, "generate_series", SERIES);
    scalar(TEXT, 2, 2, "string_to_table regexp_split_to_table");
    scalar(TEXT, 1, 1, EACH_MEMBER, EACH_KEY, EACH_ELEMENT);
    scalar(TEXT, 1, 1, JSON_KEYS, JSON_VALUES, JSON_ELEMENTS);
  }

  private static void defineOthers() {
    scalar(UNKNOWN, 3, 3, "if");
    scalar(UNKNOWN, 1, MANY, DISTINCT_ON);
    scalar(NAMED, 2, 4, "cast try_cast");
    scalar(SAME, 1, MANY, "coalesce greatest least");
    scalar(SAME, 2, 2, "nullif ifnull nvl");
    scalar(UNKNOWN, 0, MANY, "make_array");
    scalar(UNKNOWN, 2, 2, "array_element");
    scalar(NUMBER, 1, 1, "cardinality json_array_length");
    scalar(NUMBER, 1, 2, "array_length");
    scalar(NUMBER, 2, 2, "array_position");
    scalar(BOOLEAN, 2, 2, "array_contains");
    scalar(TEXT, 2, 2, "array_to_string json_array_element_text");
    scalar(UNKNOWN, 0, MANY, ORDER_CLAUSE, FILTER_CLAUSE, IGNORE_NULLS_CLAUSE);
  }

  private static void defineAggregates() {
    define(Role.AGGREGATE, NUMBER, 0, 1, "count");
    define(Role.AGGREGATE, NUMBER, 1, 1, "count_if approx_distinct approx_count_distinct");
    define(Role.AGGREGATE, NUMBER, 1, 1, "stddev stddev_pop stddev_samp variance var_pop var_samp");
    define(Role.AGGREGATE, NUMBER, 1, 1, "bit_and bit_or bit_xor");
    define(Role.AGGREGATE, NUMBER, 2, 2, "corr covar_pop covar_samp");
    define(Role.AGGREGATE, NUMBER, 2, 2, "regr_slope regr_intercept regr_r2");
    define(Role.AGGREGATE, NUMBER, 1, MANY, "grouping");
    define(Role.AGGREGATE, FIRST, 1, 1, "sum avg min max median any_value first last");
    define(Role.AGGREGATE, FIRST, 1, 1, "mode first_value last_value");
    define(Role.AGGREGATE, FIRST, 2, 2, "percentile_cont percentile_disc approx_percentile_cont");
    define(Role.AGGREGATE, FIRST, 2, 2, "min_by max_by");
    define(Role.AGGREGATE, BOOLEAN, 1, 1, "bool_and bool_or every");
    define(Role.AGGREGATE, TEXT, 2, 2, "string_agg");
    define(Role.AGGREGATE, UNKNOWN, 1, 1, "array_agg");
  }

  private static void defineWindows() {
    define(Role.WINDOW, NUMBER, 0, 0, "row_number rank dense_rank percent_rank cume_dist");
    define(Role.WINDOW, NUMBER, 1, 1, "ntile");
    define(Role.WINDOW, FIRST, 1, 3, "lag lead");
    define(Role.WINDOW, FIRST, 2, 2, "nth_value");
  }

  private static void scalar(Result result, int min, int max, String... names) {
    define(Role.SCALAR, result, min, max, String.join(" ", names));
  }

  private static void define(Role role, Result result, int min, int max, String names) {
    for (String name : Splitter.on(' ').split(names)) {
      SqlFunction function =
          role == Role.SCALAR
              ? new SqlFunction(
                  name, SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM)
              : aggregate(name, role);
      BY_NAME.put(name, function);
      SIGNATURES.put(function, new Signature(name, min, max, result));
    }
  }

  private static SqlFunction aggregate(String name, Role role) {
    return new SqlAggFunction(
        name,
        /* sqlIdentifier= */ null,
        SqlKind.OTHER_FUNCTION,
        ReturnTypes.ARG0,
        /* operandTypeInference= */ null,
        /* operandTypeChecker= */ null,
        SqlFunctionCategory.SYSTEM,
        /* requiresOrder= */ false,
        /* requiresOver= */ role == Role.WINDOW,
        Optionality.FORBIDDEN) {};
  }
}
