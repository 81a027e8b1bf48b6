package org.siglake.client.records;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.siglake.client.records.CsvRows.Row;

/**
 * The separator and the header of a CSV file, as its first rows show them.
 *
 * @param header null if no row looks like one
 * @param rows the sampled rows, the header and those above it included
 */
record CsvLayout(char separator, @Nullable Row header, List<Row> rows) {
  private static final String SEPARATORS = ",;\t|^~\037";
  private static final Pattern DECLARATION = Pattern.compile("(?i)\"?sep=(.)\"?[,;]*\\R");
  private static final int SAMPLE_ROWS = 200;
  private static final int MAX_TITLE_ROWS = 50;

  /** A number, a date, or anything with a clock in it: what no column is called. */
  private static final Pattern VALUE =
      Pattern.compile("(?s)[-+]?\\d[\\d.,/ -]*([eE][+-]?\\d+)?|.*\\d:\\d\\d.*");

  private static final Pattern MOMENT =
      Pattern.compile("\\d:\\d\\d|\\d([-/.])\\d\\d?\\1\\d|^1\\d{9}");
  private static final Pattern TOTAL =
      Pattern.compile(
          "(?iu)((grand |sub-? ?)?total[se]?|sum(me)?|gesamt\\w*|average|[合总][计計]|итого)( \\(.*\\))? ?:?");

  static CsvLayout of(String head, RecordOptions options) {
    Matcher declaration = DECLARATION.matcher(head);
    String declared = declaration.lookingAt() ? declaration.group(1) : SEPARATORS;
    String separators = options.separator() == null ? declared : options.separator().toString();
    int skipped =
        Math.max(declaration.lookingAt() ? 1 : 0, requireNonNullElse(options.headerLine(), 0) - 1);
    String text = head.lines().skip(skipped).collect(joining("\n"));
    return separators
        .chars()
        .mapToObj(separator -> sample(text, (char) separator, skipped, options))
        .max(Comparator.comparingLong(CsvLayout::score))
        .orElseThrow();
  }

  static boolean declaresSeparator(String head) {
    return DECLARATION.matcher(head).lookingAt();
  }

  /** Whether this is a table beyond doubt, and not a log that has commas in its lines. */
  boolean isEvident() {
    if (header == null) {
      return false;
    }
    List<Row> below = rows.subList(rows.indexOf(header) + 1, rows.size());
    int width = header.cells().size();
    long regular = below.stream().filter(row -> row.cells().size() == width).count();
    long valued = below.stream().filter(CsvLayout::hasValue).count();
    boolean named =
        width > 2 || (width == 2 && header.cells().stream().anyMatch(TimeColumns::isTimeName));
    return named && 2 * valued > below.size() && 4 * regular >= 3L * below.size();
  }

  /**
   * Whether a row stands below the header, with dashes alone, or words where others have values.
   */
  boolean isUnits(Row row) {
    int index =
        header == null || row.line() > rows.get(rows.size() - 1).line()
            ? 0
            : rows.indexOf(header) + 1;
    if (index == 0
        || index >= rows.size()
        || rows.get(index).line() != row.line()
        || hasValue(row)) {
      return false;
    }
    List<Row> below = rows.subList(index + 1, rows.size());
    return row.cells().stream().allMatch(Column.PLACEHOLDER.asMatchPredicate())
        || IntStream.range(0, row.cells().size())
            .filter(i -> !Column.PLACEHOLDER.matcher(row.cells().get(i)).matches())
            .mapToLong(
                i ->
                    below.stream()
                        .filter(it -> VALUE.matcher(Iterables.get(it.cells(), i, "")).matches())
                        .count())
            .anyMatch(values -> 2 * values > below.size());
  }

  /**
   * Whether a row is a word like "Total" and numbers: the last, or one without the others' time.
   */
  boolean isTotals(Row row, @Nullable Row next) {
    String label = row.cells().stream().filter(cell -> !cell.isBlank()).findFirst().orElse("");
    return TOTAL.matcher(label).matches()
        && !hasMoment(row)
        && row.cells().stream()
            .filter(cell -> cell.matches(".*\\p{L}{4}.*"))
            .allMatch(label::equals)
        && (next == null
            || 2 * rows.stream().filter(CsvLayout::hasMoment).count() >= rows.size() - 1);
  }

  private static boolean hasMoment(Row row) {
    return row.cells().stream().anyMatch(MOMENT.asPredicate());
  }

  /** The cells that a right separator would have cut off in rows of the header's width. */
  private long score() {
    int width = header == null ? median(rows, row -> row.cells().size()) : header.cells().size();
    long cuts = (width - 1) * rows.stream().filter(row -> row.cells().size() == width).count();
    return header == null ? cuts : 4 * cuts;
  }

  private static CsvLayout sample(String text, char separator, int skipped, RecordOptions options) {
    List<Row> rows = firstRows(text, separator, skipped);
    if (options.headerLine() == null) {
      return new CsvLayout(separator, findHeader(rows), rows);
    }
    boolean headed = options.headerLine() > 0 && !rows.isEmpty();
    return new CsvLayout(separator, headed ? rows.get(0) : null, rows);
  }

  private static List<Row> firstRows(String text, char separator, int skipped) {
    List<Row> rows = new ArrayList<>();
    try {
      CsvRows reader = new CsvRows(new StringReader(text), separator, skipped);
      Row row;
      while (rows.size() < SAMPLE_ROWS && (row = reader.next()) != null) {
        rows.add(row);
      }
      return rows;
    } catch (IOException e) {
      // The separator is wrong, or the sample ends inside quotes. Real damage shows again later.
      return rows;
    }
  }

  /** The fullest row of names above the first row of values. Titles and remarks fill less. */
  private static @Nullable Row findHeader(List<Row> rows) {
    int typical = median(rows, Row::filled);
    boolean valuesFollow =
        2 * rows.stream().filter(CsvLayout::hasValue).count() >= rows.size() - 2
            && rows.stream().anyMatch(CsvLayout::hasValue);
    Row header = null;
    for (Row row : rows.subList(0, Math.min(rows.size(), MAX_TITLE_ROWS))) {
      if (2 * row.filled() <= typical) {
        continue;
      }
      if (!hasValue(row)) {
        header = header == null || (valuesFollow && row.filled() > header.filled()) ? row : header;
      } else if (row.filled() > 2 || (header != null && header.filled() > 1)) {
        break;
      }
    }
    return header;
  }

  private static boolean hasValue(Row row) {
    return row.cells().stream().anyMatch(cell -> VALUE.matcher(cell.strip()).matches());
  }

  private static int median(List<Row> rows, ToIntFunction<Row> measure) {
    return rows.stream().mapToInt(measure).sorted().skip(rows.size() / 2).findFirst().orElse(1);
  }
}
