package org.siglake.benchmark;

import static org.siglake.benchmark.Dialect.SIGLAKE;
import static org.siglake.benchmark.Dialect.VICTORIALOGS;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The queries on a cluster's rows, each over all of them and over the last hour. VictoriaLogs gets
 * its stream filters, and matches case, which is the cheaper and is right on these rows.
 *
 * @param namespaceField the name under which the rows have their namespace
 */
record PodQueries(Dataset dataset, String namespaceField, String podField) {
  /** Among 1,200 by their number of rows, which gives it about one row in 400. */
  private static final int POD_RANK = 40;

  private static final String NEWEST = " ORDER BY timestamp DESC LIMIT 100";
  private static final String EXPRESSION = "failed after [0-9]{3,} attempts";

  List<Query> all() {
    Query rare =
        new Asking(null)
            .rows(
                Query.RARE_WORD,
                Dataset.RARE_ROWS + " rows",
                "match_terms(raw, '" + Dataset.RARE_WORD + "')",
                Dataset.RARE_WORD);
    return Stream.of(
            List.of(rare), in(new Asking(null)), in(new Asking(Period.hourBefore(dataset.end()))))
        .flatMap(List::stream)
        .toList();
  }

  private List<Query> in(Asking ask) {
    List<Pod> pods = ((Cluster) dataset.source()).pods().values();
    String pod = pods.get(POD_RANK).name();
    String namespace = pods.get(0).workload().namespace();
    String part = dataset.partOfAnOrderId();
    String trace = dataset.someTraceId();
    return List.of(
        ask.count("count", null, "*"),
        ask.named("count by pod", "up to 1,200 counts")
            .in(
                SIGLAKE,
                "SELECT %s AS pod, count(*) AS n FROM events%s GROUP BY 1"
                    .formatted(attribute(podField), ask.where(null)))
            .in(
                VICTORIALOGS,
                ask.filter("*") + " | stats by (" + podField + ") count() n",
                ask.filter("*") + " | field_values " + podField),
        ask.named("histogram", "a count for each hour")
            .in(
                SIGLAKE,
                "SELECT date_trunc('hour', timestamp) AS timestamp, count(*) AS n FROM events%s GROUP BY 1"
                    .formatted(ask.where(null)))
            .in(VICTORIALOGS, ask.filter("*") + " | stats by (_time:1h) count() n"),
        ask.newest("newest 100", null, "*"),
        ask.newest("newest 100 of one pod", equal(podField, pod), stream(podField, pod)),
        ask.count(
            "word in one namespace",
            equal(namespaceField, namespace) + " AND match_terms(raw, 'timeout')",
            stream(namespaceField, namespace) + " timeout"),
        ask.count("phrase", "match_phrase(raw, 'connection reset')", "\"connection reset\""),
        ask.count("regular expression", "raw ~ '" + EXPRESSION + "'", "~\"" + EXPRESSION + "\""),
        ask.count("substring", "raw LIKE '%" + part + "%'", "~\"" + part + "\""),
        ask.rows(Query.TRACE_ID, "1 row", equal("trace_id", trace), "trace_id:=\"" + trace + "\""));
  }

  private static String attribute(String field) {
    return "attr_get(attributes, '" + field + "')";
  }

  private static String equal(String field, String value) {
    return attribute(field) + " = '" + value + "'";
  }

  private static String stream(String field, String value) {
    return "{" + field + "=\"" + value + "\"}";
  }

  /** Words queries on a period, or on all the rows. */
  private record Asking(@Nullable Period period) {
    Query named(String name, String returns) {
      return Query.of(period == null ? name : name + Query.IN_LAST_HOUR, returns);
    }

    Query count(String name, @Nullable String sql, String logsQl) {
      return named(name, "a count")
          .in(SIGLAKE, Query.COUNT + where(sql))
          .in(VICTORIALOGS, filter(logsQl) + " | stats count() n");
    }

    /** The systems shape a pod's metadata differently, though each returns all of it. */
    Query rows(String name, String returns, @Nullable String sql, String logsQl) {
      return named(name, returns)
          .comparing("timestamp", "message")
          .in(SIGLAKE, Query.ROWS + where(sql))
          .in(VICTORIALOGS, filter(logsQl) + Query.WITHOUT_STREAM);
    }

    Query newest(String name, @Nullable String sql, String logsQl) {
      return rows(name, "100 rows", sql, logsQl)
          .in(SIGLAKE, Query.ROWS + where(sql) + NEWEST)
          .in(
              VICTORIALOGS,
              filter(logsQl) + Query.WITHOUT_STREAM + VictoriaLogs.LIMIT_PARAMETER + 100,
              filter(logsQl) + " | last 100 by (_time)" + Query.WITHOUT_STREAM);
    }

    String where(@Nullable String sql) {
      String all =
          Stream.of(period == null ? null : period.sql(), sql)
              .filter(Objects::nonNull)
              .collect(Collectors.joining(" AND "));
      return all.isEmpty() ? "" : " WHERE " + all;
    }

    String filter(String logsQl) {
      return period == null ? logsQl : period.logsQl() + " " + logsQl;
    }
  }
}
