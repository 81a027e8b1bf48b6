package org.siglake.client;

import static org.siglake.client.format.Counts.count;

import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.siglake.client.QueryResult.Cell;
import org.siglake.client.QueryResult.Kind;

/** Prints a result as aligned columns, one line for each row. An interrupt stops it. */
final class TablePrinter {
  /** A longer value is shown whole and sticks out, rather than pad every other row to its size. */
  private static final int MAX_WIDTH = 160;

  private final List<String> header;
  private final List<List<Cell>> cells;
  private final List<List<String>> rows;
  private final List<Column> columns;

  TablePrinter(QueryResult result) {
    this.cells = result.rows();
    this.header = result.columns().stream().map(Terminal::escape).toList();
    this.rows =
        result.rows().stream().map(row -> row.stream().map(TablePrinter::show).toList()).toList();
    this.columns = IntStream.range(0, header.size()).mapToObj(i -> measure(result, i)).toList();
  }

  void print(PrintWriter out) {
    out.print(line(header));
    out.print(
        columns.stream()
            .map(column -> "-".repeat(column.width()))
            .collect(Collectors.joining("-+-", "", "\n")));
    for (List<String> row : rows) {
      if (Thread.currentThread().isInterrupted()) {
        return;
      }
      out.print(line(row));
    }
    out.print("(" + count(rows.size(), "row") + ")\n");
  }

  /** A line for each value, and more for a text that has several. */
  void printExpanded(PrintWriter out) {
    int width = header.stream().mapToInt(Terminal::width).max().orElse(0);
    for (int row = 0; row < cells.size() && !Thread.currentThread().isInterrupted(); row++) {
      out.print("-[ row " + (row + 1) + " ]" + "-".repeat(width) + "\n");
      for (int i = 0; i < header.size(); i++) {
        String name = header.get(i);
        Cell cell = cells.get(row).get(i);
        for (String line : cell.text().split("\r?\n", -1)) {
          out.print(
              name
                  + " ".repeat(width - Terminal.width(name))
                  + " | "
                  + show(new Cell(cell.kind(), line))
                  + "\n");
          name = "";
        }
      }
    }
    out.print("(" + count(rows.size(), "row") + ")\n");
  }

  private Column measure(QueryResult result, int index) {
    int width = Terminal.width(header.get(index));
    for (List<String> row : rows) {
      width = Math.max(width, Terminal.width(row.get(index)));
    }
    boolean numeric = result.rows().stream().anyMatch(row -> row.get(index).kind() == Kind.NUMBER);
    return new Column(Math.min(width, MAX_WIDTH), numeric);
  }

  private String line(List<String> values) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < values.size(); i++) {
      String value = values.get(i);
      String padding = " ".repeat(Math.max(0, columns.get(i).width() - Terminal.width(value)));
      line.append(i == 0 ? "" : " | ");
      if (columns.get(i).numeric()) {
        line.append(padding).append(value);
      } else {
        line.append(value).append(i == values.size() - 1 ? "" : padding);
      }
    }
    return line.append('\n').toString();
  }

  private static String show(Cell cell) {
    return cell.kind() == Kind.NULL ? "NULL" : Terminal.escape(cell.text());
  }

  private record Column(int width, boolean numeric) {}
}
