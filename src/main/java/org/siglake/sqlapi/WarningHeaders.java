package org.siglake.sqlapi;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;

/** Carries an answer's warnings in headers, for the formats that have no place for them. */
final class WarningHeaders {
  private static final String COUNT = "x-siglake-warnings";
  private static final String TEXT = "x-siglake-warning";

  /** Servers and proxies allow 4 to 8 kB for all headers. */
  private static final int MAX_TEXTS = 5;

  private static final int MAX_LENGTH = 500;
  private static final CharMatcher UNPRINTABLE = CharMatcher.inRange(' ', '~').negate();

  private WarningHeaders() {}

  static void write(HttpServletResponse response, List<String> warnings) {
    response.setIntHeader(COUNT, warnings.size());
    for (String warning : warnings.stream().limit(MAX_TEXTS).toList()) {
      String text = UNPRINTABLE.replaceFrom(warning, '?');
      response.addHeader(TEXT, Ascii.truncate(text, MAX_LENGTH, "..."));
    }
  }
}
