package org.siglake.client;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;
import org.siglake.client.QueryResult.Cell;
import org.siglake.client.QueryResult.Kind;

/** Prints a result as CSV with a header. Null is an empty field, and empty text is {@code ""}. */
final class CsvPrinter {
  private static final CSVFormat QUOTED =
      CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.ALL).get();

  /** Text that a spreadsheet would evaluate. A lone sign or a signed number is harmless. */
  private static final Pattern FORMULA = Pattern.compile("(?![+-][\\d.]*$)[=+\\-@\t\r]");

  private CsvPrinter() {}

  static void print(QueryResult result, PrintWriter out) throws IOException {
    printRecord(result.columns().stream().map(name -> new Cell(Kind.STRING, name)).toList(), out);
    for (List<Cell> row : result.rows()) {
      printRecord(row, out);
    }
  }

  private static void printRecord(List<Cell> row, PrintWriter out) throws IOException {
    StringBuilder record = new StringBuilder();
    for (int i = 0; i < row.size(); i++) {
      String text = text(row.get(i));
      CSVFormat format = "".equals(text) ? QUOTED : CSVFormat.RFC4180;
      format.print(text, record, i == 0);
    }
    out.print(record.append('\n'));
  }

  private static @Nullable String text(Cell cell) {
    return switch (cell.kind()) {
      case NULL -> null;
      case STRING -> FORMULA.matcher(cell.text()).lookingAt() ? "'" + cell.text() : cell.text();
      case NUMBER, OTHER -> cell.text();
    };
  }
}
