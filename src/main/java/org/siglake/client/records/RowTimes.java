package org.siglake.client.records;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.client.format.Occurrences;
import org.siglake.client.time.LogTime;
import org.siglake.client.time.TimePattern;
import org.siglake.client.time.TimeReading;
import org.siglake.client.time.TimeSurvey;
import org.siglake.client.time.Timeline;

/** Gives each record of a file its time. Not thread-safe. */
final class RowTimes {
  private final List<Column> columns;
  private final TimeSurvey survey;
  private final TimeReading reading;
  private final Timeline timeline;
  private final Occurrences untimed = new Occurrences();
  private long untimedRows;

  /**
   * @param survey of the values that {@link #textOf} gives
   * @throws IOException if the columns do not hold times that can be read in just one way
   */
  RowTimes(
      List<Column> columns, TimeSurvey survey, @Nullable TimePattern pattern, Timeline timeline)
      throws IOException {
    this.columns = columns;
    this.survey = survey;
    this.reading = survey.reading();
    this.timeline = timeline;
    if (columns.isEmpty()) {
      return;
    }
    if (survey.isAmbiguous()) {
      throw new IOException(
          "The dates in %s do not say which number is the day. %s"
              .formatted(TimeColumns.list(columns), survey.advice()));
    }
    if (pattern == null ? !survey.isMostlyTimes() : !survey.matchesPattern()) {
      throw new IOException(
          "Cannot read the times in %s. %s For other columns give --time-field, and for none --no-time."
              .formatted(TimeColumns.list(columns), survey.advice()));
    }
    if (survey.lacksYear()) {
      timeline.assumeYear(survey.years());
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
    LogTime time = reading.read(textOf(columns, record));
    try {
      return time == null ? null : timeline.resolve(time);
    } catch (DateTimeException leapDayInAnotherYear) {
      return null;
    }
  }

  /** The time for a record that has none. They are a nanosecond apart, to keep their order. */
  Instant standIn(long line) {
    untimed.add(line);
    return timeline.startOfImport().plusNanos(untimedRows++);
  }

  Stream<String> notes() {
    if (columns.isEmpty()) {
      return untimed.note(
          rows ->
              "Gave the rows the time of the import. To take it from a column, give --time-field.");
    }
    String order =
        survey
            .order()
            .map(", %s, the only order in which all its dates exist"::formatted)
            .orElse("");
    return Stream.concat(
        Stream.of("Took the time from %s%s.".formatted(TimeColumns.list(columns), order)),
        untimed.note("Found no time in %s. Such rows get the time of the import."::formatted));
  }
}
