package org.siglake.alerts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import com.google.common.math.LongMath;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.logql.metric.Metric;
import org.siglake.logql.metric.Sample;
import org.siglake.logql.metric.Steps;
import org.siglake.logql.scan.HeapAllowance;
import org.siglake.logql.scan.LogStore;
import org.siglake.logql.syntax.LogQl;
import org.siglake.mapping.EventTime;
import org.siglake.mapping.IndexPattern;
import org.siglake.mapping.TimeRange;
import org.siglake.query.QueryCall;
import org.siglake.search.Filter;
import org.siglake.search.TimeValue;
import org.siglake.sql.LogQuery;
import org.siglake.sql.Query;
import org.siglake.sql.ResultSink;
import org.siglake.sql.TableOutline;
import org.siglake.sql.tree.ValueType;

/** Asks the query of one rule, within one call of the query service. */
record RuleQueries(AlertRule rule, QueryCall call, long heapBytes) {
  private static final String VALUE = "value";
  private static final int MAX_ROWS = 10_000;
  private static final int MAX_BUCKETS = 200_000;

  /** A longer text is cut, so rows that differ only after it are one alert. */
  private static final int MAX_LABEL_CHARS = 500;

  /** Refuses a query that could never run. Its table and its fields may be yet to come. */
  void check(Instant now) {
    if (rule.sql() != null) {
      call.checkSyntax(rule.sql());
    } else if (rule.logql() != null) {
      metric(rule.logql());
    } else if (call.tables().stream()
        .map(TableOutline::id)
        .anyMatch(new IndexPattern(index())::matches)) {
      call.estimate(call.query(counts(TimeValue.range("now", null, now), null), 1));
    }
  }

  List<Reading> now(Instant now) {
    if (rule.sql() != null) {
      return rows(rule.sql(), TimeRange.ALL);
    }
    return past(Steps.at(EventTime.toNanos(now.truncatedTo(ChronoUnit.MICROS)))).apply(0);
  }

  /** What it would have read at each step. Several must lie on the grid of {@link #bucket}. */
  IntFunction<List<Reading>> past(Steps steps) {
    if (rule.sql() != null) {
      String sql = rule.sql();
      return step ->
          rows(sql, new TimeRange(Long.MIN_VALUE, EventTime.toMicros(steps.time(step)) - 1));
    }
    if (rule.logql() == null) {
      return search(steps);
    }
    IntFunction<List<Sample>> samples =
        metric(rule.logql()).evaluate(new LogStore(call, new HeapAllowance(heapBytes)), steps);
    return step ->
        samples.apply(step).stream()
            .map(
                sample ->
                    new Reading(
                        Maps.transformValues(sample.labels(), RuleQueries::cut),
                        Double.isFinite(sample.value()) ? sample.value() : null))
            .toList();
  }

  /** The longest time that divides both a search's interval and its window. */
  Duration bucket() {
    return Duration.ofSeconds(
        LongMath.gcd(rule.interval().toSeconds(), rule.lookBack().toSeconds()));
  }

  private static Metric metric(String logql) {
    if (LogQl.parse(logql) instanceof Metric metric) {
      return metric;
    }
    throw SiglakeException.invalid(
        "\"logql\" must give numbers, not lines. Count them, as in count_over_time({app=\"api\"} |= \"error\" [5m]).");
  }

  /**
   * The text columns are labels, and the last column of numbers is the value, unless one has that
   * name.
   */
  private List<Reading> rows(String sql, TimeRange times) {
    List<ResultSink.Column> columns = new ArrayList<>();
    List<Reading> readings = new ArrayList<>();
    run(
        call.query(new Query.Sql(sql, List.of(), false, times), MAX_ROWS),
        new ResultSink() {
          @Override
          public void columns(List<ResultSink.Column> given) {
            columns.addAll(given);
          }

          @Override
          public void row(List<@Nullable Object> values) {
            readings.add(reading(columns, values));
          }
        });
    return readings;
  }

  private Reading reading(List<ResultSink.Column> columns, List<@Nullable Object> values) {
    Map<String, String> labels = new LinkedHashMap<>();
    Map<String, @Nullable Object> numbers = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      ValueType type = columns.get(i).type();
      Object value = values.get(i);
      if (value instanceof Boolean
          || (value instanceof String && (type == ValueType.TEXT || type == ValueType.UNKNOWN))) {
        labels.put(columns.get(i).name(), cut(value.toString()));
      } else if (type == ValueType.NUMBER || value instanceof Number) {
        numbers.put(columns.get(i).name(), value);
      }
    }
    if (numbers.containsKey(VALUE)) {
      numbers.keySet().retainAll(Set.of(VALUE));
    }
    if (rule.threshold() != null
        && numbers.size() != 1
        && (!numbers.isEmpty() || values.stream().noneMatch(Objects::isNull))) {
      throw SiglakeException.invalid(
          "A threshold needs one column of numbers, and the answer has %s. Call the one to test \"value\", and cast any that tells alerts apart to text.",
          numbers.isEmpty() ? "none" : numbers.keySet());
    }
    return new Reading(
        labels,
        Iterables.getLast(numbers.values(), null) instanceof Number number
            ? number.doubleValue()
            : null);
  }

  /** One query counts all the steps' windows, in buckets if there are several. */
  private IntFunction<List<Reading>> search(Steps steps) {
    long window = rule.lookBack().toNanos();
    boolean bucketed = steps.count() > 1;
    TimeRange times =
        new TimeRange(
            EventTime.toMicros(steps.start() - window),
            EventTime.toMicros(steps.time(steps.count() - 1)) - 1);
    Map<Map<String, String>, NavigableMap<Long, Long>> groups = new LinkedHashMap<>();
    if (keys().isEmpty()) {
      groups.put(Map.of(), new TreeMap<>());
    }
    run(
        call.query(counts(times, bucketed ? bucket() : null), bucketed ? MAX_BUCKETS : MAX_ROWS),
        row -> {
          Map<String, String> labels = new LinkedHashMap<>();
          Streams.forEachPair(
              keys().stream(),
              row.stream().skip(bucketed ? 1 : 0),
              (key, value) -> labels.put(key, cut(Objects.toString(value, ""))));
          long time =
              bucketed
                  ? EventTime.toNanos(Instant.parse(String.valueOf(row.get(0))))
                  : steps.start() - window;
          groups
              .computeIfAbsent(labels, absent -> new TreeMap<>())
              .merge(
                  time, ((Number) requireNonNull(row.get(row.size() - 1))).longValue(), Long::sum);
        });
    return step ->
        groups.entrySet().stream()
            .map(
                group ->
                    new Reading(
                        group.getKey(),
                        group
                            .getValue()
                            .subMap(steps.time(step) - window, steps.time(step))
                            .values()
                            .stream()
                            .mapToDouble(Long::doubleValue)
                            .sum()))
            .filter(reading -> keys().isEmpty() || requireNonNull(reading.value()) > 0)
            .toList();
  }

  private LogQuery counts(TimeRange times, @Nullable Duration bucket) {
    return new LogQuery(
        index(),
        times,
        Filter.everyRow(),
        rule.query(),
        new LogQuery.Counts(bucket, keys()),
        MAX_BUCKETS + 1L);
  }

  private String index() {
    return requireNonNullElse(rule.index(), "*");
  }

  private List<String> keys() {
    return Stream.ofNullable(rule.by()).flatMap(List::stream).distinct().toList();
  }

  private void run(Query query, ResultSink sink) {
    if (call.run(query, sink).truncated()) {
      throw SiglakeException.invalid(
          "The rule's answer has more than %d rows. Group them by fewer columns.",
          query.limits().maxRowsReturned());
    }
  }

  private static String cut(String text) {
    return text.codePointCount(0, text.length()) > MAX_LABEL_CHARS
        ? text.substring(0, text.offsetByCodePoints(0, MAX_LABEL_CHARS)) + "…"
        : text;
  }
}
