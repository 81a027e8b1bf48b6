package org.siglake.client.prompt;

import java.util.List;

/** The words of the language that the prompt completes. */
final class Vocabulary {
  static final List<String> COMMANDS = words("\\d \\format \\pager \\timing \\watch \\x \\q \\?");

  static final List<String> KEYWORDS =
      words(
          """
          ALL AND ANY AS ASC BETWEEN BOTH BY CASE CROSS DESC DESCRIBE DISTINCT ELSE END EXCEPT EXISTS
          FALSE FETCH FILTER FROM FULL GROUP HAVING ILIKE IN INNER INTERSECT INTERVAL IS JOIN LATERAL
          LEADING LEFT LIKE LIMIT NATURAL NOT NULL NULLS OFFSET ON OR ORDER OUTER OVER PARTITION RIGHT
          SELECT SHOW SIMILAR SOME TABLES THEN TRAILING TRUE UNION USING VALUES WHEN WHERE WINDOW WITH
          """);

  /** Those of everyday use. The server has more. */
  static final List<String> FUNCTIONS =
      words(
          """
          abs any_value approx_distinct approx_percentile_cont array_agg attr_get avg bool_and bool_or
          cast ceil coalesce concat concat_ws contains count count_if date_bin date_part date_trunc
          dense_rank ends_with extract first_value floor from_unixtime greatest lag last_value lead
          least length lower lpad match_any match_phrase match_prefix match_terms max max_by median min
          min_by now ntile nullif percentile_cont position rank regexp_count regexp_extract regexp_like
          regexp_match regexp_replace replace round row_number rpad search split_part starts_with
          stddev string_agg strpos substring sum to_char to_timestamp to_timestamp_millis
          to_timestamp_nanos to_unixtime trim try_cast unnest upper
          """);

  private Vocabulary() {}

  private static List<String> words(String text) {
    return List.of(text.strip().split("\\s+"));
  }
}
