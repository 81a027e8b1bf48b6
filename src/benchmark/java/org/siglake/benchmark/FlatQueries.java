package org.siglake.benchmark;

import static org.siglake.benchmark.Dialect.DUCKDB;
import static org.siglake.benchmark.Dialect.SIGLAKE;
import static org.siglake.benchmark.Dialect.VICTORIALOGS;

import java.util.List;
import java.util.stream.Stream;

/**
 * The queries on flat rows. A peer gets the cheapest wording that gives the right answer on these
 * rows, even where it would not on others. DuckDB's first wording is exact, and is the reference.
 */
final class FlatQueries {
  /** VictoriaLogs takes a quantile from a random sample, of 10,000 values for each thread. */
  private static final double PERCENTILE_TOLERANCE = 0.12;

  private static final double SUM_TOLERANCE = 1e-9;

  private FlatQueries() {}

  static List<Query> on(Dataset dataset) {
    return Stream.of(metadata(), search(dataset), scan()).flatMap(List::stream).toList();
  }

  private static List<Query> metadata() {
    String histogram =
        "SELECT date_trunc('hour', timestamp) AS timestamp, count(*) AS n FROM events GROUP BY 1";
    String newest = " ORDER BY timestamp DESC LIMIT 100";
    return List.of(
        Query.of("count", "a count")
            .in(SIGLAKE, Query.COUNT)
            .in(VICTORIALOGS, "* | stats count() n")
            .in(DUCKDB, Query.COUNT),
        Query.of("count by tag", "20 counts")
            .in(SIGLAKE, "SELECT source, count(*) AS n FROM events GROUP BY source")
            .in(
                VICTORIALOGS,
                "* | stats by (service.name) count() n",
                "* | field_values service.name")
            .in(DUCKDB, "SELECT service, count(*) AS n FROM events GROUP BY service"),
        Query.of("hourly histogram", "24 counts")
            .in(SIGLAKE, histogram)
            .in(VICTORIALOGS, "* | stats by (_time:1h) count() n")
            .in(DUCKDB, histogram),
        Query.of("newest 100", "100 rows")
            .in(SIGLAKE, Query.ROWS + newest)
            .in(
                VICTORIALOGS,
                "*" + Query.WITHOUT_STREAM + VictoriaLogs.LIMIT_PARAMETER + 100,
                "* | last 100 by (_time)" + Query.WITHOUT_STREAM)
            .in(
                DUCKDB,
                "SELECT * FROM events" + newest,
                // By itself, it looks at the times first only for a limit of up to 50.
                "SELECT * FROM events WHERE timestamp >="
                    + " (SELECT max(timestamp, 100)[-1] FROM events)"
                    + newest));
  }

  private static List<Query> search(Dataset dataset) {
    String part = dataset.partOfAnOrderId();
    String trace = dataset.someTraceId();
    return List.of(
        Query.of(Query.RARE_WORD, Dataset.RARE_ROWS + " rows")
            .in(SIGLAKE, Query.ROWS + " WHERE match_terms(raw, '" + Dataset.RARE_WORD + "')")
            .in(VICTORIALOGS, Dataset.RARE_WORD + Query.WITHOUT_STREAM)
            .in(DUCKDB, "SELECT * FROM events" + containing(Dataset.RARE_WORD)),
        Query.of("common word", "a count")
            .in(SIGLAKE, Query.COUNT + " WHERE match_terms(raw, 'timeout')")
            .in(VICTORIALOGS, "timeout | stats count() n")
            .in(DUCKDB, Query.COUNT + containing("timeout")),
        Query.of("phrase", "a count")
            .in(SIGLAKE, Query.COUNT + " WHERE match_phrase(raw, 'connection reset')")
            .in(VICTORIALOGS, "\"connection reset\" | stats count() n")
            .in(DUCKDB, Query.COUNT + containing("connection reset")),
        Query.of("substring", "a count")
            .in(SIGLAKE, Query.COUNT + " WHERE raw LIKE '%" + part + "%'")
            .in(VICTORIALOGS, "~\"" + part + "\" | stats count() n")
            .in(DUCKDB, Query.COUNT + containing(part)),
        Query.of(Query.TRACE_ID, "1 row")
            .in(SIGLAKE, Query.ROWS + " WHERE attr_get(attributes, 'trace_id') = '" + trace + "'")
            .in(VICTORIALOGS, "trace_id:=\"" + trace + "\"" + Query.WITHOUT_STREAM)
            .in(DUCKDB, "SELECT * FROM events WHERE trace_id = '" + trace + "'"));
  }

  private static List<Query> scan() {
    String regions = "SELECT %s AS region, count(*) AS n FROM events GROUP BY 1";
    String average = "SELECT avg(%s) AS estimate FROM events WHERE %s >= 500";
    String p99 = "SELECT %s, %s(%s, 0.99) AS estimate FROM events GROUP BY 1";
    String duration = "CAST(attr_get(attributes, 'duration_ms') AS double)";
    return List.of(
        Query.of("group by attribute", "6 counts")
            .in(SIGLAKE, regions.formatted("attr_get(attributes, 'region')"))
            .in(VICTORIALOGS, "* | stats by (region) count() n", "* | field_values region")
            .in(DUCKDB, regions.formatted("region")),
        Query.of("filtered average", "an average")
            .within(SUM_TOLERANCE)
            .in(SIGLAKE, average.formatted(duration, "CAST(attr_get(attributes, 'status') AS int)"))
            .in(VICTORIALOGS, "status:>=500 | stats avg(duration_ms) estimate")
            .in(DUCKDB, average.formatted("duration_ms", "status")),
        Query.of("p99 by service", "20 percentiles")
            .within(PERCENTILE_TOLERANCE)
            .in(
                SIGLAKE,
                p99.formatted("source", "percentile_cont", duration),
                p99.formatted("source", "approx_percentile_cont", duration))
            .in(VICTORIALOGS, "* | stats by (service.name) quantile(0.99, duration_ms) estimate")
            .in(
                DUCKDB,
                p99.formatted("service", "quantile_cont", "duration_ms"),
                p99.formatted("service", "approx_quantile", "duration_ms")));
  }

  private static String containing(String text) {
    return " WHERE contains(message, '" + text + "')";
  }
}
