package org.siglake.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/**
 * A running VictoriaLogs, whose use of the machine is read from its own metrics. Not thread-safe.
 */
final class VictoriaLogs implements Engine {
  /** After a query, the request's {@code limit}, with which it looks for the newest rows only. */
  static final String LIMIT_PARAMETER = " &limit=";

  private static final String QUERY = "/select/logsql/query";
  private static final String FORM = "application/x-www-form-urlencoded";

  /** It serves the same metrics again for a second. */
  private static final Duration METRICS_LIFETIME = Duration.ofMillis(1010);

  private final URI address;
  private long newMetricsNanos = System.nanoTime();

  VictoriaLogs(URI address) {
    this.address = address;
  }

  /** It also loads the client's classes, which must not be on the clock of the first system. */
  void requireEmpty() {

    if (count() > 0) {
      throw new IllegalStateException(
          address
              + " holds rows. Start it on an empty -storageDataPath, or leave --victorialogs out"
              + " to reuse the results in --work-dir.");
    }
  }

  /** Ends when every row can be searched, which is before the newest are on disk. */
  Effort load(Corpus corpus, List<Path> bodies, int rows) {
    return Effort.of(
        this::usage,
        () -> {
          new Sender(address.resolve(corpus.victoriaLogsRoute()), corpus.format()).send(bodies);
          Waiting.until("VictoriaLogs shows every row", Waiting.CLOSELY, () -> flush() >= rows);
        });
  }

  /** One forced merge may leave several parts, so it is repeated while that helps. */
  Footprint merge() {
    Effort merging =
        Effort.of(
            this::usage,
            () -> {
              double before = Double.POSITIVE_INFINITY;
              for (double parts = forceMerge(); parts > 1 && parts < before; parts = forceMerge()) {
                before = parts;
              }
            });
    return new Footprint(metrics().metric("vl_data_size_bytes"), merging);
  }

  @Override
  public Supplier<Answer> ask(String text) {
    String[] parts = text.split(LIMIT_PARAMETER);
    String form =
        "query="
            + URLEncoder.encode(parts[0], UTF_8)
            + (parts.length > 1 ? "&limit=" + parts[1] : "");
    Http.Response response = Http.post(address.resolve(QUERY), FORM, form.getBytes(UTF_8)).ok();
    return () -> Answer.of(response.text().lines().map(VictoriaLogs::row).toList());
  }

  Export export(Period period) {
    String form = "query=" + URLEncoder.encode(period.logsQl() + Query.WITHOUT_STREAM, UTF_8);
    return Http.download(address.resolve(QUERY), FORM, form.getBytes(UTF_8));
  }

  @Override
  public Usage usage() {
    Http.Response metrics = metrics();
    return new Usage(
        metrics.metric("process_cpu_seconds_total"),
        metrics.metric("process_resident_memory_peak_bytes"));
  }

  private long count() {
    return ask("* | stats count() n").get().count();
  }

  /** Returns how many rows are visible. */
  private long flush() {
    Http.get(address.resolve("/internal/force_flush")).ok();
    long visible = count();
    if (visible == 0) {
      throw new IllegalStateException(
          "VictoriaLogs kept no row. Its -retentionPeriod must reach back to " + Dataset.START);
    }
    return visible;
  }

  /** Returns how many parts are left. */
  private double forceMerge() {
    Http.get(address.resolve("/internal/force_merge")).ok();
    // The merge starts after the answer, so metrics that are read at once might not show it.
    newMetricsNanos = System.nanoTime() + METRICS_LIFETIME.toNanos();
    Waiting.until(
        "VictoriaLogs has merged",
        Waiting.CLOSELY,
        () -> {
          Http.Response now = metrics();
          return now.metric("vl_active_force_merges") + now.metric("vl_active_merges") == 0;
        });
    return metrics().metric("vl_storage_parts");
  }

  private Http.Response metrics() {
    Waiting.untilNanoTime(newMetricsNanos);
    Http.Response metrics = Http.get(address.resolve("/metrics"));
    newMetricsNanos = System.nanoTime() + METRICS_LIFETIME.toNanos();
    return metrics;
  }

  private static Map<String, String> row(String json) {
    return JsonMapper.shared().readValue(json, new TypeReference<>() {});
  }
}
