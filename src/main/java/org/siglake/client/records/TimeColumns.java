package org.siglake.client.records;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.siglake.mapping.sender.SenderKeys;

/** Chooses the columns that hold the time of each row. */
record TimeColumns(List<Column> columns) {
  private static final Pattern TIME_NAME =
      Pattern.compile(
          "(.*_)?(date|time|datetime|timestamp|ts|epoch|datum|zeit)(_(utc|ms|us|ns|millis))?|.+_at");

  private static final Set<String> SENDERS_NAMES =
      SenderKeys.TIME.stream().map(key -> FieldNames.simplify(key.path())).collect(toSet());

  /** Under one of these, a value that is no time is a fault. {@code response_time} need not be. */
  private static final Pattern SURE_NAME = Pattern.compile("date|time|date_?time|time_?stamp|ts");

  /** Under another name, 03:25 may be a duration. A heading with no Latin letter cannot tell. */
  private static final Pattern CLOCK_NAME =
      Pattern.compile("time|clock|hour|heure|h?ora|zeit|tijd|tid|czas|^(at|t|when)?$");

  static boolean isTimeName(String heading) {
    String name = FieldNames.simplify(heading);
    return TIME_NAME.matcher(name).matches() || SENDERS_NAMES.contains(name);
  }

  /** The columns that the user named, by their heading or by their name in SQL. */
  List<Column> named(List<String> wanted, Map<Heading, String> names) throws IOException {
    List<Column> found = new ArrayList<>();
    for (String name : wanted) {
      List<Predicate<Column>> matches =
          List.of(
              column -> column.heading().text().equals(name),
              column -> column.heading().text().equalsIgnoreCase(name.strip()),
              column -> name.strip().equalsIgnoreCase(names.get(column.heading())));
      found.add(
          matches.stream()
              .flatMap(match -> columns.stream().filter(match))
              .findFirst()
              .orElseThrow(
                  () ->
                      new IOException(
                          "It has no column \"%s\" for --time-field, only %s."
                              .formatted(name, list(columns)))));
    }
    return found;
  }

  /**
   * The one column, or the date and the clock, that can be the time. None if nothing looks like it.
   *
   * @param timeKey the index's own name for the time, which settles the choice
   * @throws IOException if there is a choice
   */
  List<Column> find(String timeKey) throws IOException {
    List<Column> timed = where(TimeColumns::holdsTimes);
    List<Column> patterned = where(column -> column.times().matchesPattern());
    List<Column> candidates = patterned.isEmpty() ? timed : patterned;
    Optional<Column> namesake =
        candidates.stream()
            .filter(column -> !column.holdsDatesAlone())
            .filter(column -> nameOf(column).equals(FieldNames.simplify(timeKey)))
            .min(Comparator.comparing(column -> !column.heading().text().equals(timeKey)));
    if (namesake.isPresent()) {
      return List.of(namesake.get());
    }
    List<Column> pair = patterned.isEmpty() ? dateAndClock(timed) : List.of();
    if (!pair.isEmpty() && pair.containsAll(candidates)) {
      return pair;
    }
    if (candidates.size() > 1 || !pair.isEmpty()) {
      List<Column> choices = where(column -> candidates.contains(column) || pair.contains(column));
      throw new IOException(
          "The time could be in %s. Choose with --time-field.".formatted(list(choices)));
    }
    return candidates.isEmpty()
        ? where(column -> column.values() > 0 && SURE_NAME.matcher(nameOf(column)).matches())
            .stream()
            .limit(1)
            .toList()
        : candidates;
  }

  private List<Column> dateAndClock(List<Column> timed) {
    List<Column> dates = where(column -> nameOf(column).equals("date") && column.values() > 0);
    // Beside a full date, a number under "time" is more likely a duration.
    boolean bare = dates.size() == 1 && dates.get(0).startsWithNumber();
    List<Column> clocks =
        where(
            column ->
                nameOf(column).equals("time")
                    && (column.startsWithClock() || (bare && column.startsWithNumber())));
    if (dates.size() != 1 || clocks.size() != 1) {
      dates = timed.stream().filter(Column::holdsDatesAlone).toList();
      clocks =
          where(column -> column.startsWithClock() && CLOCK_NAME.matcher(nameOf(column)).find());
    }
    Stream<Column> half = where(Column::startsWithHalfOfDay).stream().limit(1);
    return dates.size() == 1 && clocks.size() == 1
        ? Stream.concat(Stream.of(dates.get(0), clocks.get(0)), half).toList()
        : List.of();
  }

  private static boolean holdsTimes(Column column) {
    return column.times().isMostlyTimes()
        && (column.isEvidentlyTimes() || isTimeName(column.heading().text()));
  }

  private static String nameOf(Column column) {
    return FieldNames.simplify(column.heading().text());
  }

  private List<Column> where(Predicate<Column> test) {
    return columns.stream().filter(test).toList();
  }

  static String list(List<Column> columns) {
    return columns.stream().map(column -> column.heading().toString()).collect(joining(", "));
  }
}
