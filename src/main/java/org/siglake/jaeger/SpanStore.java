package org.siglake.jaeger;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.SortedSetMultimap;
import com.google.common.collect.TreeMultimap;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.query.QueryCall;
import org.siglake.sql.LogTable;
import org.siglake.sql.Query;
import org.springframework.util.unit.DataSize;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Asks one table of spans, for one request. Every value goes into SQL as a parameter. */
final class SpanStore {
  /** Where OTLP's spans go. It has none, and is no error, before the first has come. */
  private static final String DEFAULT_INDEX = "siglake-traces-default";

  /** What a span takes on the heap as a tree and in its answer, besides eight times its JSON. */
  private static final int BYTES_PER_SPAN = 2000;

  private final QueryCall call;
  private final Optional<LogTable> table;
  private final long maxBytes;
  private long bytes;

  SpanStore(QueryCall call, String index, long maxBytes) {
    this.call = call;
    this.maxBytes = maxBytes;
    this.table =
        call.tables().stream()
            .map(LogTable::new)
            .filter(known -> known.id().equals(index))
            .findFirst();
    if (table.isEmpty() && !index.equals(DEFAULT_INDEX)) {
      throw ErrorCode.NOT_FOUND.error(
          "There is no index \"%s\". OTLP's spans are in %s.", index, DEFAULT_INDEX);
    }
    if (table.isPresent() && !table.get().holdsSpans()) {
      throw SiglakeException.invalid(
          "The index \"%s\" holds no spans. OTLP's are in %s.", index, DEFAULT_INDEX);
    }
  }

  List<String> services() {
    return select(
        "SELECT service, count(*) FROM $table WHERE service IS NOT NULL GROUP BY 1 ORDER BY 1",
        List.of(),
        row -> text(row, 0));
  }

  /** The kinds of span that each operation has, in which one that is not known is empty. */
  SortedSetMultimap<String, String> operations(String service, String kind) {
    if (service.isEmpty()) {
      throw SiglakeException.invalid("Name a service.");
    }
    SortedSetMultimap<String, String> kinds = TreeMultimap.create();
    select(
            "SELECT name, kind FROM $table WHERE service = ? GROUP BY 1, 2",
            List.of(service),
            row -> List.of(text(row, 0), text(row, 1).replace("unspecified", "")))
        .stream()
        .filter(pair -> kind.isEmpty() || kind.equalsIgnoreCase(pair.get(1)))
        .forEach(pair -> kinds.put(pair.get(0), pair.get(1)));
    return kinds;
  }

  /** The ids of the traces that have a matching span, the newest first. */
  List<String> find(TraceSearch search) {
    List<String> conditions = new ArrayList<>();
    List<Object> values = new ArrayList<>();
    BiConsumer<String, @Nullable Object> where =
        (condition, value) -> {
          if (value != null) {
            conditions.add(condition);
            values.add(value);
          }
        };
    where.accept("timestamp >= CAST(? AS TIMESTAMP)", search.start().toString());
    where.accept("timestamp <= CAST(? AS TIMESTAMP)", search.end().toString());
    where.accept("service = ?", Strings.emptyToNull(search.service()));
    where.accept("name = ?", Strings.emptyToNull(search.operation()));
    where.accept("duration_nanos >= ?", search.minNanos());
    where.accept("duration_nanos <= ?", search.maxNanos());
    search.tags().forEach((key, value) -> conditions.add(tagCondition(key, value, values)));
    return select(
        "SELECT trace_id FROM $table WHERE trace_id IS NOT NULL AND %s GROUP BY 1 ORDER BY max(timestamp) DESC, 1 LIMIT %d"
            .formatted(String.join(" AND ", conditions), search.limit()),
        values,
        row -> text(row, 0));
  }

  /** Each whole, in the order of the ids, and without those that have no span. */
  List<List<Span>> traces(List<String> ids, boolean withAttributes) {
    if (ids.isEmpty()) {
      return List.of();
    }
    String sql =
        """
        SELECT trace_id, span_id, parent_span_id, service, name, kind, status_code, timestamp_ns, duration_nanos, %s
        FROM $table WHERE trace_id IN (%s)"""
            .formatted(
                withAttributes ? "attributes" : "NULL",
                String.join(", ", Collections.nCopies(ids.size(), "?")));
    // An exporter that is not sure of its batch sends it again.
    Map<String, List<Span>> spans =
        select(sql, ids, this::span).stream()
            .distinct()
            .sorted(comparingLong(Span::startNanos).thenComparing(Span::spanId))
            .collect(groupingBy(Span::traceId));
    return ids.stream().distinct().filter(spans::containsKey).map(spans::get).toList();
  }

  /** How often a span of one service is the parent of one of another. */
  List<Map<String, Object>> dependencies(Instant start, Instant end) {
    String sql =
        """
        WITH spans AS (
          SELECT DISTINCT trace_id, span_id, parent_span_id, service FROM $table
          WHERE timestamp >= CAST(? AS TIMESTAMP) AND timestamp <= CAST(? AS TIMESTAMP))
        SELECT caller.service AS parent, callee.service AS child, count(*) AS calls
        FROM spans callee JOIN spans caller ON caller.trace_id = callee.trace_id AND caller.span_id = callee.parent_span_id
        WHERE caller.service <> callee.service GROUP BY 1, 2 ORDER BY 1, 2""";
    return select(
        sql,
        List.of(start.toString(), end.toString()),
        row ->
            ImmutableMap.of(
                "parent", text(row, 0), "child", text(row, 1), "callCount", number(row, 2)));
  }

  /** Some of Jaeger's tags are columns, and any may be a field of an event. */
  private static String tagCondition(String key, String value, List<Object> values) {
    if (key.equals("error") && Set.of("true", "false").contains(value)) {
      return "(status_code = 'error' OR attr_get(attributes, 'error') = 'true') IS "
          + (value.equals("true") ? "TRUE" : "NOT TRUE");
    }
    if (key.equals("span.kind") || key.equals("otel.status_code")) {
      values.add(value.toLowerCase(Locale.ROOT));
      return key.equals("span.kind") ? "kind = ?" : "status_code = ?";
    }
    ObjectNode event = JsonMapper.shared().createObjectNode();
    if (key.equals("event")) {
      event.put("name", value);
    } else {
      event.putObject("attributes").put(key, value);
    }
    values.addAll(
        List.of(
            Span.PARTS_AS_TAGS.getOrDefault(key, key),
            value,
            Span.RENAMED + key,
            value,
            "[" + event + "]"));
    return "(attr_get(attributes, ?) = ? OR attr_get(attributes, ?) = ? OR jsonb_contains(attr_get(attributes, 'events'), ?))";
  }

  private Span span(List<@Nullable Object> row) {
    bytes += BYTES_PER_SPAN + 8L * text(row, 9).length();
    if (bytes > maxBytes) {
      throw ErrorCode.TOO_LARGE.error(
          "The traces need more than %d MiB. Ask for fewer, or raise --memory-limit.",
          DataSize.ofBytes(maxBytes).toMegabytes());
    }
    return new Span(
        text(row, 0),
        text(row, 1),
        text(row, 2),
        text(row, 3),
        text(row, 4),
        text(row, 5),
        text(row, 6),
        number(row, 7),
        number(row, 8),
        JsonMapper.shared().readTree(text(row, 9)));
  }

  private <T> List<T> select(
      String sql, List<?> values, Function<List<@Nullable Object>, T> reader) {
    List<T> rows = new ArrayList<>();
    List<JsonNode> parameters =
        values.stream().<JsonNode>map(JsonMapper.shared()::valueToTree).toList();
    table.ifPresent(
        spans ->
            call.run(
                new Query.Sql(sql.replace("$table", '"' + spans.id() + '"'), parameters, false),
                row -> rows.add(reader.apply(row))));
    return rows;
  }

  private static String text(List<@Nullable Object> row, int column) {
    return Objects.toString(row.get(column), "");
  }

  private static long number(List<@Nullable Object> row, int column) {
    return row.get(column) instanceof Number number ? number.longValue() : 0;
  }
}
