package org.siglake.client.lines;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The SQL of one search. What a user typed goes in as parameters, and a name in quotes.
 *
 * @param since included
 * @param until not included
 */
public record SearchQueries(
    LogServer server,
    String index,
    String search,
    @Nullable Instant since,
    @Nullable Instant until) {
  static final String MATCHES = "$matches";

  /** Rows that agree in these are one stream, whose lines follow each other. */
  private static final List<String> STREAM =
      List.of(
          "host source service container pod kubernetes.pod_name kubernetes.pod.name k8s.pod.name kubernetes.container_name k8s.container.name"
              .split(" "));

  private static final String TIME = "\"@timestamp\"";
  private static final String COLUMNS =
      TIME + " AS \"" + LinePrinter.TIME + "\", _seq, detected_level, *";

  /** The answer with the oldest matches after a row, or from the start. */
  JsonNode matches(@Nullable JsonNode after, long limit, boolean withStreams) {
    List<Object> params = new ArrayList<>();
    String filter = filter(params) + (after == null ? "" : beyond(after, ">", params));
    String streams =
        withStreams
            ? STREAM.stream()
                .map(", field('%1$s') AS \"$%1$s\""::formatted)
                .collect(Collectors.joining())
            : "";
    JsonNode answer =
        send(
            "SELECT %s%s FROM %s WHERE %s ORDER BY 1, 2 LIMIT %s"
                .formatted(COLUMNS, streams, quoted(index), filter, limit),
            params);
    // An empty answer warns of each field that no row has, and the user did not name the streams'.
    return withStreams && answer.path("rows").isEmpty()
        ? matches(after, limit, false)
        : warn(answer);
  }

  public long count() {
    List<Object> params = new ArrayList<>();
    return ask(
            "SELECT count(*) AS n FROM %s WHERE %s".formatted(quoted(index), filter(params)),
            params)
        .at("/rows/0/n")
        .asLong();
  }

  /** The rows of a match's stream just before it, the nearest first. */
  List<JsonNode> before(JsonNode match, int rows) {
    return around(match, "<", "1 DESC, 2 DESC", rows);
  }

  List<JsonNode> after(JsonNode match, int rows) {
    return around(match, ">", "1, 2", rows);
  }

  static List<String> streamOf(JsonNode match) {
    return Stream.concat(Stream.of("_index"), STREAM.stream().map(name -> "$" + name))
        .map(name -> match.path(name).toString())
        .toList();
  }

  private List<JsonNode> around(JsonNode match, String side, String order, int rows) {
    if (rows == 0) {
      return List.of();
    }
    List<Object> params = new ArrayList<>();
    String matches = "(%s) AS \"%s\"".formatted(filter(params), MATCHES);
    StringBuilder filter = new StringBuilder("true").append(beyond(match, side, params));
    for (String name : STREAM) {
      if (match.hasNonNull("$" + name)) {
        filter.append(" AND field('%s') = ?".formatted(name));
        params.add(match.get("$" + name));
      }
    }
    String table = quoted(match.path("_index").asString(index));
    return ask(
            "SELECT %s, %s FROM %s WHERE %s ORDER BY %s LIMIT %s"
                .formatted(COLUMNS, matches, table, filter, order, rows),
            params)
        .path("rows")
        .valueStream()
        .<JsonNode>map(
            row ->
                match.has("_index") ? ((ObjectNode) row).set("_index", match.get("_index")) : row)
        .toList();
  }

  /** A search knows each table's own time, so it prunes in any pattern. */
  private String filter(List<Object> params) {
    params.add(search);
    params.add(
        (since == null ? "" : "@timestamp:>=" + since)
            + (until == null ? "" : " @timestamp:<" + until));
    return "search(?) AND search(?)";
  }

  private static String beyond(JsonNode row, String side, List<Object> params) {
    params.addAll(List.of(row.path(LinePrinter.TIME), row.path("_seq")));
    return " AND (%s, _seq) %s (?, ?)".formatted(TIME, side);
  }

  private JsonNode ask(String sql, List<Object> params) {
    return warn(send(sql, params));
  }

  private JsonNode send(String sql, List<Object> params) {
    return server.ask("/api/v1/sql", Map.of("query", sql, "params", params));
  }

  private JsonNode warn(JsonNode answer) {
    server.warn(answer.at("/cost/warnings"));
    return answer;
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
