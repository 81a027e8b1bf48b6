package org.siglake.alerts;

import com.google.common.primitives.Longs;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.siglake.errors.SiglakeException;
import org.siglake.logql.metric.Steps;
import org.siglake.mapping.EventTime;
import org.siglake.mapping.TimeRange;
import org.siglake.model.Instants;
import org.siglake.saved.Item;

/**
 * When a rule would have fired, on the rows that there are now.
 *
 * @param start the first evaluation, which is later than asked if there would be too many
 * @param values pairs of an evaluation's time, in seconds since 1970, and its greatest value
 * @param truncated whether there would have been more alerts than these
 */
record Preview(
    Instant start,
    Instant end,
    int evaluations,
    List<List<Number>> values,
    List<AlertEvent> events,
    boolean truncated,
    List<String> warnings) {
  private static final int MAX_EVALUATIONS = 1440;

  /** Each of these is a query of its own. */
  private static final int MAX_SQL_EVALUATIONS = 60;

  static Preview of(Item<AlertRule> rule, RuleQueries queries, TimeRange times) {
    long width = rule.definition().interval().toSeconds();
    long grid = queries.bucket().toSeconds();
    long end =
        Math.floorDiv(Instants.ofMicros(times.maxMicros() + 1).getEpochSecond(), grid) * grid;
    long wanted = (end - Instants.ofMicros(times.minMicros()).getEpochSecond()) / width + 1;
    int count =
        (int)
            Longs.constrainToRange(
                wanted, 1, rule.definition().sql() == null ? MAX_EVALUATIONS : MAX_SQL_EVALUATIONS);
    Instant start = Instant.ofEpochSecond(end - (count - 1) * width);
    if (start.isBefore(Instant.EPOCH) || times.maxMicros() > Long.MAX_VALUE / 1000) {
      throw SiglakeException.invalid("A preview must lie between the years 1970 and 2262.");
    }
    IntFunction<List<Reading>> readings =
        queries.past(new Steps(EventTime.toNanos(start), TimeUnit.SECONDS.toNanos(width), count));
    List<List<Number>> values = new ArrayList<>();
    List<AlertEvent> events = new ArrayList<>();
    List<Alert> alerts = List.of();
    for (int step = 0; step < count && events.size() <= Evaluation.MAX_ALERTS; step++) {
      queries.call().checkpoint();
      Instant time = start.plusSeconds(step * width);
      List<Reading> read = readings.apply(step);
      read.stream()
          .flatMap(reading -> Stream.ofNullable(reading.value()))
          .max(Double::compare)
          .ifPresent(most -> values.add(List.of(time.getEpochSecond(), most)));
      Evaluation evaluation = Evaluation.of(rule, alerts, read, time);
      alerts = evaluation.alerts();
      events.addAll(evaluation.events());
    }
    return new Preview(
        start,
        Instant.ofEpochSecond(end),
        count,
        values,
        events.stream().limit(Evaluation.MAX_ALERTS).toList(),
        events.size() > Evaluation.MAX_ALERTS,
        queries.call().warnings());
  }
}
