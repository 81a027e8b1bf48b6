package org.siglake.jaeger;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;

/**
 * What one span of a trace must be like. An empty text and a null match any.
 *
 * @param limit the most traces, of which the newest are taken
 */
record TraceSearch(
    String service,
    String operation,
    Map<String, String> tags,
    @Nullable Long minNanos,
    @Nullable Long maxNanos,
    Instant start,
    Instant end,
    int limit) {
  private static final int DEFAULT_LIMIT = 20;
  private static final int MAX_LIMIT = 10_000;
  private static final Duration LOOKBACK = Duration.ofDays(2);

  TraceSearch {
    if (end.isBefore(start)) {
      throw SiglakeException.invalid("The end of the search is before its start.");
    }
    if (minNanos != null && maxNanos != null && maxNanos < minNanos) {
      throw SiglakeException.invalid("The longest duration is less than the shortest.");
    }
  }

  /** As {@code /api/traces} takes it, with times in microseconds. */
  static TraceSearch of(JaegerRequest request) {
    Instant end = request.time("end", ChronoUnit.MICROS).orElse(request.now());
    Map<String, String> tags = request.tags("tags");
    tags.putAll(request.tags("tag"));
    return new TraceSearch(
        request.text("service"),
        request.text("operation"),
        tags,
        request.nanos("minDuration"),
        request.nanos("maxDuration"),
        request.time("start", ChronoUnit.MICROS).orElse(end.minus(LOOKBACK)),
        end,
        limit(request, "limit"));
  }

  static TraceSearch ofVersion3(JaegerRequest request) {
    Instant end = request.time("query.startTimeMax").orElse(request.now());
    return new TraceSearch(
        request.text("query.serviceName"),
        request.text("query.operationName"),
        request.tags("query.attributes"),
        request.nanos("query.durationMin"),
        request.nanos("query.durationMax"),
        request.time("query.startTimeMin").orElse(end.minus(LOOKBACK)),
        end,
        limit(
            request,
            request.text("query.numTraces").isEmpty() ? "query.searchDepth" : "query.numTraces"));
  }

  private static int limit(JaegerRequest request, String name) {
    long limit = request.number(name).filter(given -> given != 0).orElse((long) DEFAULT_LIMIT);
    if (limit < 0 || limit > MAX_LIMIT) {
      throw SiglakeException.invalid("%s is %d, but must be from 1 to %d.", name, limit, MAX_LIMIT);
    }
    return (int) limit;
  }
}
