package org.siglake.client;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import org.siglake.client.QueryResult.Cell;
import org.siglake.client.QueryResult.Kind;
import tools.jackson.core.io.JsonStringEncoder;

/** The ways to print a query's result. */
public enum ResultFormat {
  TABLE,
  CSV,
  NDJSON;

  public void print(QueryResult result, PrintWriter out) throws IOException {
    switch (this) {
      case TABLE -> new TablePrinter(result).print(out);
      case CSV -> CsvPrinter.print(result, out);
      case NDJSON -> result.rows().forEach(row -> out.print(object(result.columns(), row)));
    }
    out.flush();
  }

  private static String object(List<String> columns, List<Cell> row) {
    StringBuilder json = new StringBuilder("{");
    for (int i = 0; i < columns.size(); i++) {
      Cell cell = row.get(i);
      json.append(i == 0 ? "" : ",").append(quote(columns.get(i))).append(':');
      json.append(cell.kind() == Kind.STRING ? quote(cell.text()) : cell.text());
    }
    return json.append("}\n").toString();
  }

  private static StringBuilder quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    JsonStringEncoder.getInstance().quoteAsString(text, quoted);
    return quoted.append('"');
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
