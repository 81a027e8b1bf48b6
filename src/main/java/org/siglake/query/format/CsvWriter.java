package org.siglake.query.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.QueryOutcome;
import org.siglake.sql.ResultSink.Column;

/** A header and then the rows. Null is an empty field, and empty text is {@code ""}. */
record CsvWriter(OutputStream output) implements ResultWriter {
  private static final CSVFormat QUOTED =
      CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.ALL).get();

  /** Text that a spreadsheet would evaluate. A lone sign or a signed number is harmless. */
  private static final Pattern FORMULA = Pattern.compile("(?![+-][\\d.]*$)[=+\\-@\t\r\n]");

  @Override
  public void columns(List<Column> columns) {
    row(new ArrayList<>(columns.stream().map(Column::name).toList()));
  }

  @Override
  public void row(List<@Nullable Object> values) {
    StringBuilder line = new StringBuilder();
    try {
      for (int i = 0; i < values.size(); i++) {
        Object value = values.get(i);
        String field = value == null ? null : field(value);
        ("".equals(field) ? QUOTED : CSVFormat.RFC4180).print(field, line, i == 0);
      }
      output.write(line.append('\n').toString().getBytes(UTF_8));
      output.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void finish(QueryOutcome outcome) {
    // Nothing follows the last row.
  }

  private static String field(Object value) {
    if (value instanceof String text) {
      return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
    }
    if (value instanceof BigDecimal number) {
      return number.toPlainString();
    }
    return value instanceof List<?> ? JsonWriter.JSON.writeValueAsString(value) : value.toString();
  }
}
