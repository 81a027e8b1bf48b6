package org.siglake.jaeger;

import static org.siglake.jaeger.JaegerReads.API;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.security.Identity;
import org.springframework.web.bind.annotation.PathVariable;

/** The routes that Grafana calls, and Jaeger's own page for one trace. */
@ServedOn(Port.QUERY)
@Tag(name = "Jaeger")
record JaegerController(JaegerReads reads) {
  private static final Duration LOOKBACK = Duration.ofDays(1);

  @JaegerRoute(API + "/services")
  @Operation(summary = "List the services that have spans")
  void jaegerServices(
      Identity caller,
      @PathVariable String index,
      HttpServletRequest http,
      HttpServletResponse response) {
    reads.serve(
        caller, index, http, response, (request, spans) -> JaegerJson.envelope(spans.services()));
  }

  @JaegerRoute(API + "/services/{service}/operations")
  @Operation(summary = "List the names of a service's operations")
  void jaegerOperationNames(
      Identity caller,
      @PathVariable String index,
      @PathVariable String service,
      HttpServletRequest http,
      HttpServletResponse response) {
    reads.serve(
        caller,
        index,
        http,
        response,
        (request, spans) -> JaegerJson.envelope(spans.operations(service, "").keySet()));
  }

  @JaegerRoute(API + "/operations")
  @Operation(summary = "List a service's operations with their kinds")
  void jaegerOperations(
      Identity caller,
      @PathVariable String index,
      HttpServletRequest http,
      HttpServletResponse response) {
    reads.serve(
        caller,
        index,
        http,
        response,
        (request, spans) -> JaegerJson.envelope(operations(request, spans, "")));
  }

  @JaegerRoute(API + "/traces")
  @Operation(summary = "Find the traces that have a matching span")
  void jaegerTraces(
      Identity caller,
      @PathVariable String index,
      HttpServletRequest http,
      HttpServletResponse response) {
    reads.serve(
        caller,
        index,
        http,
        response,
        (request, spans) -> {
          List<String> named = request.all("traceID").map(JaegerRequest::traceId).toList();
          List<String> ids = named.isEmpty() ? spans.find(TraceSearch.of(request)) : named;
          return JaegerJson.envelope(Lists.transform(spans.traces(ids, true), JaegerJson::trace));
        });
  }

  @JaegerRoute(API + "/traces/{id}")
  @Operation(summary = "Get one trace")
  void jaegerTrace(
      Identity caller,
      @PathVariable String index,
      @PathVariable String id,
      HttpServletRequest http,
      HttpServletResponse response) {
    reads.serve(
        caller,
        index,
        http,
        response,
        (request, spans) ->
            JaegerJson.envelope(Lists.transform(JaegerReads.trace(spans, id), JaegerJson::trace)));
  }

  @JaegerRoute(API + "/dependencies")
  @Operation(summary = "Count the calls between services")
  void jaegerDependencies(
      Identity caller,
      @PathVariable String index,
      HttpServletRequest http,
      HttpServletResponse response) {
    reads.serve(
        caller,
        index,
        http,
        response,
        (request, spans) -> {
          Instant end = request.time("endTs", ChronoUnit.MILLIS).orElse(request.now());
          long lookback =
              Longs.constrainToRange(
                  request.number("lookback").orElse(LOOKBACK.toMillis()), 0, end.toEpochMilli());
          return JaegerJson.envelope(spans.dependencies(end.minusMillis(lookback), end));
        });
  }

  static List<Map<String, String>> operations(
      JaegerRequest request, SpanStore spans, String unknownKind) {
    return spans.operations(request.text("service"), request.text("spanKind")).entries().stream()
        .map(
            it ->
                Map.of(
                    "name",
                    it.getKey(),
                    "spanKind",
                    it.getValue().isEmpty() ? unknownKind : it.getValue()))
        .toList();
  }
}
