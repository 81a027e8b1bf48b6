package org.siglake.client.records;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.client.format.Occurrences;
import org.siglake.client.time.Timeline;

/** Gives each record of a file its time. Not thread-safe. */
final class RowTimes {
  private final List<Column> columns;
  private final ColumnTimes times;
  private final Timeline timeline;
  private final Occurrences untimed = new Occurrences();

  /**
   * @param times the values that {@link #textOf} gives
   * @throws IOException if the columns do not hold times that can be read in just one way
   */
  RowTimes(List<Column> columns, ColumnTimes times) throws IOException {
    this.columns = columns;
    this.times = times;
    this.timeline = times.survey().timeline();
    if (!columns.isEmpty() && times.problem().isPresent()) {
      throw new IOException(
          "Cannot read the times in %s. %s For other columns give --time-field, and for none --no-time."
              .formatted(TimeColumns.list(columns), times.problem().get()));
    }
  }

  /** The values of these columns, joined by spaces. */
  static String textOf(List<Column> columns, Map<Heading, Cell> record) {
    return columns.stream()
        .map(column -> record.get(column.heading()))
        .filter(Objects::nonNull)
        .map(cell -> cell.text().strip())
        .collect(joining(" "));
  }

  boolean uses(Column column) {
    return columns.contains(column);
  }

  /** The record's own time, or null if it has none. */
  @Nullable Instant read(Map<Heading, Cell> record) {
    return times.read(textOf(columns, record), timeline);
  }

  /** The time for a record that has none. */
  Instant standIn(long line) {
    untimed.add(line);
    return timeline.standIn();
  }

  Stream<String> notes() {
    if (columns.isEmpty()) {
      return untimed.note(
          rows ->
              "Gave the rows the time of the import. To take it from a column, give --time-field.");
    }
    return Streams.concat(
        Stream.of("Took the time from %s.".formatted(TimeColumns.list(columns))),
        timeline.notes().stream(),
        untimed.note("Found no time in %s. Such rows get the time of the import."::formatted));
  }
}
