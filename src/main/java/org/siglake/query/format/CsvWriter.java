package org.siglake.query.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.Csv;
import org.siglake.sql.QueryOutcome;
import org.siglake.sql.ResultSink.Column;

/** A header and then the rows. */
final class CsvWriter implements ResultWriter {
  private final OutputStream output;

  CsvWriter(OutputStream output) {
    this.output = output;
  }

  @Override
  public void columns(List<Column> columns) {
    row(new ArrayList<>(columns.stream().map(Column::name).toList()));
  }

  @Override
  public void row(List<@Nullable Object> values) {
    List<@Nullable String> fields = new ArrayList<>(values.size());
    values.forEach(value -> fields.add(value == null ? null : field(value)));
    try {
      output.write(Csv.line(fields).getBytes(UTF_8));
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
      return Csv.asText(text);
    }
    if (value instanceof BigDecimal number) {
      return number.toPlainString();
    }
    return value instanceof List<?> ? JsonWriter.JSON.writeValueAsString(value) : value.toString();
  }
}
