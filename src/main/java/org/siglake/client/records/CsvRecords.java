package org.siglake.client.records;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.siglake.client.format.Occurrences;
import org.siglake.client.input.TextReader;
import org.siglake.client.records.CsvRows.Row;

/** CSV as spreadsheets and databases save it. */
public final class CsvRecords extends RecordReader {
  private static final Pattern FILE_NAME =
      Pattern.compile("(?i).*\\.(csv|tsv)(\\.(gz|zst|xz|bz2))?");

  private final CsvLayout layout;
  private final List<String> header;
  private final List<Heading> headings = new ArrayList<>();
  private final long linesAbove;

  /**
   * @throws IOException if it is not clear which line is the header
   */
  public CsvRecords(String head, RecordOptions options) throws IOException {
    this.layout = CsvLayout.of(head, options);
    Row found = layout.header();
    if (found == null && options.headerLine() == null && !layout.rows().isEmpty()) {
      throw new IOException(
          "No line looks like a header. Give its number with --header-line, or 0 if there is none.");
    }
    if (found == null && requireNonNullElse(options.headerLine(), 0) > 0) {
      throw new IOException(
          "It has no header on line %s. Check --header-line.".formatted(options.headerLine()));
    }
    this.header = found == null ? List.of() : found.cells();
    this.linesAbove = found != null ? found.line() - 1 : CsvLayout.declaresSeparator(head) ? 1 : 0;
    Set<String> seen = new HashSet<>(Set.of(""));
    for (String cell : header) {
      String text = cell.replaceAll("[\\h\\v]+", " ").strip();
      headings.add(new Heading(text, seen.add(text) ? 0 : headings.size() + 1));
    }
  }

  public static boolean recognises(String fileName, String head, RecordOptions options) {
    return FILE_NAME.matcher(fileName).matches()
        || options.separator() != null
        || options.headerLine() != null
        || CsvLayout.declaresSeparator(head)
        || CsvLayout.of(head, options).isEvident();
  }

  @Override
  List<String> read(TextReader text, Visitor visitor) throws IOException {
    for (long i = 0; i < linesAbove; i++) {
      text.readLine();
    }
    CsvRows rows = new CsvRows(text, layout.separator(), linesAbove);
    if (!header.isEmpty()) {
      rows.next();
    }
    Occurrences repeated = new Occurrences();
    Occurrences wider = new Occurrences();
    Occurrences narrower = new Occurrences();
    Occurrences remarks = new Occurrences();
    Row next = rows.next();
    for (Row row = next; row != null; row = next) {
      text.startRow();
      next = rows.next();
      if (layout.isUnits(row) || layout.isTotals(row, next)) {
        remarks.add(row.line());
        continue;
      }
      List<String> cells = row.cells();
      if (repeatsHeader(cells)) {
        repeated.add(row.line());
        continue;
      }
      if (cells.size() < header.size() && !headings.get(cells.size()).text().isEmpty()) {
        narrower.add(row.line());
      } else if (!header.isEmpty()
          && !cells.stream().skip(header.size()).allMatch(String::isEmpty)) {
        wider.add(row.line());
      }
      visitor.accept(row.line(), record(cells));
    }
    return Stream.of(
            titleNote(),
            remarks.note("Skipped units or totals in %s."::formatted),
            repeated.note("Skipped the header again in %s."::formatted),
            narrower.note(
                "Found fewer fields than the header has in %s. The rest are null."::formatted),
            wider.note(
                "Found more fields than the header has in %s. The rest are named by their position."
                    ::formatted))
        .flatMap(notes -> notes)
        .toList();
  }

  /** Files that were joined have each their header, perhaps after a byte-order mark. */
  private boolean repeatsHeader(List<String> cells) {
    int size = header.size();
    return size > 1
        && cells.size() == size
        && cells.subList(1, size).equals(header.subList(1, size))
        && cells.get(0).contains(header.get(0));
  }

  private Map<Heading, Cell> record(List<String> cells) {
    Map<Heading, Cell> record = new LinkedHashMap<>();
    for (int i = 0; i < cells.size(); i++) {
      if (!cells.get(i).isEmpty()) {
        Heading heading = i < headings.size() ? headings.get(i) : new Heading("", i + 1);
        record.put(heading, new Cell(Cell.Kind.UNTYPED, cells.get(i)));
      }
    }
    return record;
  }

  private Stream<String> titleNote() {
    Row found = layout.header();
    return found == null || layout.rows().indexOf(found) == 0
        ? Stream.empty()
        : Stream.of(
            "Took line %s for the header and skipped the lines above. Set another with --header-line."
                .formatted(found.line()));
  }

  @Override
  List<Heading> headings() {
    return headings;
  }

  @Override
  String sourcetype() {
    return "csv";
  }

  @Override
  boolean suggestsDecimalComma() {
    return layout.separator() == ';';
  }
}
