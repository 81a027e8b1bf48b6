package org.siglake.bytes;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** Writes the fields of CSV so that none of them runs in a spreadsheet. */
public final class Csv {
  private static final CSVFormat QUOTED =
      CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.ALL).get();

  /** Text that a spreadsheet would evaluate. A lone sign or a signed number is harmless. */
  private static final Pattern FORMULA = Pattern.compile("(?![+-][\\d.]*$)[=+\\-@\t\r\n]");

  private Csv() {}

  /** A value of type text, behind an apostrophe if it looks like a formula. */
  public static String asText(String text) {
    return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }

  /** One record with its line end. Null is an empty field, and empty text is {@code ""}. */
  public static String line(List<@Nullable String> fields) {
    StringBuilder line = new StringBuilder();
    try {
      for (int i = 0; i < fields.size(); i++) {
        String field = fields.get(i);
        ("".equals(field) ? QUOTED : CSVFormat.RFC4180).print(field, line, i == 0);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return line.append('\n').toString();
  }
}
