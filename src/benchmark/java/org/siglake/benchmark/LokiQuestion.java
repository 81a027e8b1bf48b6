package org.siglake.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * A question on a cluster's rows, to Loki's API and in SQL. Both must count as many lines.
 *
 * @param route with its parameters
 */
record LokiQuestion(String name, String route, String sql) {
  private static final String ALL = "{service_name=~\".+\"}";
  private static final String NEWEST = " ORDER BY timestamp DESC LIMIT 100";

  static List<LokiQuestion> on(Dataset dataset) {
    String namespace = ((Cluster) dataset.source()).pods().values().get(0).workload().namespace();
    String selector = "{k8s_namespace_name=\"" + namespace + "\"}";
    String inNamespace =
        " AND attr_get(attributes, 'kubernetes.namespace_name') = '" + namespace + "'";
    String part = dataset.partOfAnOrderId();
    String serverError = " AND try_cast(json_value(raw, '$.status') AS DOUBLE) >= 500";
    String parsedError =
        " AND json_value(raw, '$.level') = 'error' AND try_cast(json_value(raw, '$.pid') AS DOUBLE) >= 1";
    Asking ask = new Asking(Dataset.START, dataset.end());
    return List.of(
        ask.volume("volume", ALL, ""),
        ask.volume("volume of a namespace", selector, inNamespace),
        ask.volume("volume of a filter", ALL + " |= `timeout`", " AND contains(raw, 'timeout')"),
        ask.lines("common text", ALL + " |= `timeout`", " AND contains(raw, 'timeout')"),
        ask.lines("rare text", ALL + " |= `" + part + "`", " AND contains(raw, '" + part + "')"),
        ask.lines("JSON field that no line has", ALL + " | json | status >= 500", serverError),
        ask.lines(
            "JSON fields that some lines have",
            ALL + " | json | level=`error` | pid >= 1",
            parsedError),
        ask.values("service_name", "source"),
        ask.values("k8s_pod_name", "attr_get(attributes, 'kubernetes.pod_name')"));
  }

  /** The lines or the values of an answer, or the sum of its counts. */
  static long sizeOfLoki(JsonNode answer) {
    JsonNode data = answer.get("data");
    boolean counts = data.path("resultType").asString("").equals("matrix");
    return data.isArray()
        ? data.size()
        : data.get("result")
            .valueStream()
            .flatMap(series -> series.get("values").valueStream())
            .mapToLong(point -> counts ? point.get(1).asLong() : 1)
            .sum();
  }

  static long sizeOfSql(JsonNode answer) {
    return answer.get("rows").valueStream().mapToLong(row -> row.path("n").asLong(1)).sum();
  }

  private record Asking(Instant start, Instant end) {
    LokiQuestion volume(String name, String logs, String condition) {
      return new LokiQuestion(
          name,
          range(
                  "sum by (level, detected_level) (count_over_time("
                      + logs
                      + " | drop __error__ [1m]))")
              + "&step=60",
          "SELECT date_trunc('minute', timestamp) AS t, detected_level, count(*) AS n FROM events"
              + where()
              + condition
              + " GROUP BY 1, 2");
    }

    LokiQuestion lines(String name, String logs, String condition) {
      return new LokiQuestion(
          name, range(logs) + "&limit=100", Query.ROWS + where() + condition + NEWEST);
    }

    LokiQuestion values(String label, String expression) {
      return new LokiQuestion(
          "values of " + label,
          "label/" + label + "/values?" + times(),
          "SELECT "
              + expression
              + " AS v, count(*) AS lines FROM events"
              + where()
              + " GROUP BY 1");
    }

    private String range(String query) {
      return "query_range?query=" + URLEncoder.encode(query, UTF_8) + "&" + times();
    }

    private String times() {
      return "start=" + start.getEpochSecond() + "&end=" + end.getEpochSecond();
    }

    private String where() {
      return " WHERE timestamp >= TIMESTAMP '%s' AND timestamp < TIMESTAMP '%s'"
          .formatted(start, end);
    }
  }
}
