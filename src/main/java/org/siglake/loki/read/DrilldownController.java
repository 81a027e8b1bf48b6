package org.siglake.loki.read;

import static org.siglake.loki.read.LokiReads.API;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.logql.PushedRows;
import org.siglake.logql.scan.LogStore;
import org.siglake.logql.syntax.LogQl;
import org.siglake.patterns.PatternFinder;
import org.siglake.patterns.PatternList;
import org.siglake.security.Identity;
import org.springframework.web.bind.annotation.PathVariable;

/** The routes by which Logs Drilldown finds its way about. */
@ServedOn(Port.QUERY)
@Tag(name = "Loki")
record DrilldownController(LokiReads reads) {
  private static final int DEFAULT_FIELDS = 1000;
  private static final int DEFAULT_LINES = 100;
  private static final int MAX_PATTERNS = 300;

  /** The release of Loki whose answers these routes follow. */
  private static final String LOKI_VERSION = "3.7.6";

  @LokiRoute(API + "/detected_labels")
  @Operation(summary = "Count the values of each label of streams")
  void detectedLabels(Identity caller, HttpServletRequest http, HttpServletResponse response) {
    reads.serve(
        caller,
        http,
        response,
        (request, store, call) ->
            Map.of(
                "detectedLabels",
                store
                    .labelValues(request.selector(), request.period(), LogStore.ALL_LABELS)
                    .asMap()
                    .entrySet()
                    .stream()
                    .map(
                        label ->
                            ImmutableMap.of(
                                "label", label.getKey(), "cardinality", label.getValue().size()))
                    .toList()));
  }

  @LokiRoute(API + "/detected_fields")
  @Operation(summary = "List the fields of a query's newest lines")
  void detectedFields(Identity caller, HttpServletRequest http, HttpServletResponse response) {
    reads.serve(
        caller,
        http,
        response,
        (request, store, call) -> limited("fields", detect(request, store).toAnswer(), request));
  }

  @LokiRoute(API + "/detected_field/{name}/values")
  @Operation(summary = "List the values of a field in a query's newest lines")
  void detectedValues(
      Identity caller,
      @PathVariable String name,
      HttpServletRequest http,
      HttpServletResponse response) {
    reads.serve(
        caller,
        http,
        response,
        (request, store, call) ->
            limited("values", detect(request, store).valuesOf(name), request));
  }

  @LokiRoute(API + "/patterns")
  @Operation(summary = "Group a sample of a selector's lines into templates")
  void patterns(Identity caller, HttpServletRequest http, HttpServletResponse response) {
    reads.serve(
        caller,
        http,
        response,
        (request, store, call) -> {
          Duration step =
              Duration.ofSeconds(Math.max(1, Duration.ofNanos(request.step()).toSeconds()));
          PatternList found =
              PatternFinder.find(
                  call,
                  store.rows(LogQl.parseMatchers(request.query()), request.period()),
                  Optional.of(step),
                  MAX_PATTERNS);
          return Answers.success(
              Lists.transform(
                  found.patterns(),
                  it ->
                      ImmutableMap.of(
                          "pattern", it.pattern(), "level", it.level(), "samples", it.samples())),
              found.warnings());
        });
  }

  @LokiRoute(API + "/drilldown-limits")
  @Operation(summary = "Tell the limits of queries, and which features there are")
  Map<String, Object> limits() {
    return Map.of(
        "limits",
        Map.of(
            "max_entries_limit_per_query",
            LokiRequest.MAX_LINES,
            "max_query_series",
            Matrix.MAX_SERIES,
            "max_query_length",
            LokiRequest.MAX_LENGTH.toHours() + "h",
            "discover_log_levels",
            true,
            "discover_service_name",
            PushedRows.SERVICE_LABELS.subList(1, PushedRows.SERVICE_LABELS.size()),
            "volume_enabled",
            true),
        "pattern_ingester_enabled",
        true,
        "version",
        LOKI_VERSION);
  }

  private static DetectedFields detect(LokiRequest request, LogStore store) {
    int lines = request.count("line_limit", DEFAULT_LINES, LokiRequest.MAX_LINES);
    return new DetectedFields(
        store.entries(LogQl.parseLogs(request.query()), request.period(), false, lines));
  }

  private static Map<String, Object> limited(String key, Collection<?> items, LokiRequest request) {
    int limit = request.count("limit", DEFAULT_FIELDS, Integer.MAX_VALUE);
    return ImmutableMap.of(key, items.stream().limit(limit).toList(), "limit", limit);
  }
}
