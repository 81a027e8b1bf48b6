package org.siglake.sql.duckdb.function;

import java.util.List;

/** Translates the time formats of {@code to_char} and {@code to_timestamp}. */
final class TimeFormats {
  /**
   * Each of PostgreSQL's fields and then strftime's. Where one starts another, the longer first.
   */
  private static final List<String> FIELDS =
      List.of(
          """
          YYYY %Y IYYY %G YY %y Month %B Mon %b MM %m IW %V DDD %j DD %d Day %A Dy %a
          HH24 %H HH12 %I HH %I MI %M SS %S MS %g US %f AM %p PM %p OF %z
          """
              .strip()
              .split("\\s+"));

  private TimeFormats() {}

  /** A format with % in it is strftime's already. Text in double quotes is copied. */
  static String toStrftime(String format) {
    if (format.contains("%")) {
      return format;
    }
    StringBuilder translated = new StringBuilder();
    boolean quoted = false;
    int at = 0;
    while (at < format.length()) {
      int field = quoted ? -1 : fieldAt(format, at);
      if (field >= 0) {
        translated.append(FIELDS.get(field + 1));
        at += FIELDS.get(field).length();
      } else if (format.charAt(at) == '"') {
        quoted = !quoted;
        at++;
      } else {
        translated.append(format.charAt(at++));
      }
    }
    return translated.toString();
  }

  private static int fieldAt(String format, int at) {
    for (int i = 0; i < FIELDS.size(); i += 2) {
      if (format.regionMatches(true, at, FIELDS.get(i), 0, FIELDS.get(i).length())) {
        return i;
      }
    }
    return -1;
  }
}
