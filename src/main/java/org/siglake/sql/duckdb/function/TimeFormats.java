package org.siglake.sql.duckdb.function;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Translates the time formats of {@code to_char} and {@code to_timestamp}. */
final class TimeFormats {
  /**
   * Each of PostgreSQL's fields and then strftime's. Where one starts another, the longer first.
   */
  private static final Map<String, String> FIELDS =
      Splitter.on(CharMatcher.whitespace())
          .omitEmptyStrings()
          .withKeyValueSeparator('=')
          .split(
              """
              YYYY=%Y IYYY=%G YY=%y Month=%B Mon=%b MM=%m IW=%V DDD=%j DD=%d Day=%A Dy=%a
              HH24=%H HH12=%I HH=%I MI=%M SS=%S MS=%g US=%f AM=%p PM=%p OF=%z
              """);

  private static final Map<String, String> IN_ANY_CASE =
      ImmutableSortedMap.copyOf(FIELDS, String.CASE_INSENSITIVE_ORDER);
  private static final Pattern PART =
      Pattern.compile("(?iu)\"([^\"]*+)\"?|" + String.join("|", FIELDS.keySet()));

  private TimeFormats() {}

  /** A format with % in it is strftime's already. Text in double quotes is copied. */
  static String toStrftime(String format) {
    if (format.contains("%")) {
      return format;
    }
    return PART.matcher(format)
        .replaceAll(
            part ->
                Matcher.quoteReplacement(IN_ANY_CASE.getOrDefault(part.group(), part.group(1))));
  }
}
