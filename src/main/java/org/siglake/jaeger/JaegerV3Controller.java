package org.siglake.jaeger;

import com.google.common.collect.Lists;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Map;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.security.Identity;
import org.springframework.web.bind.annotation.PathVariable;

/** The routes by which Jaeger's own page lists and searches. */
@ServedOn(Port.QUERY)
@Tag(name = "Jaeger")
record JaegerV3Controller(JaegerReads reads) {
  private static final String API = JaegerReads.API + "/v3";

  @JaegerRoute(API + "/services")
  @Operation(summary = "List the services that have spans")
  void jaegerV3Services(
      Identity caller,
      @PathVariable String index,
      HttpServletRequest http,
      HttpServletResponse response) {
    reads.serve(
        caller, index, http, response, (request, spans) -> Map.of("services", spans.services()));
  }

  @JaegerRoute(API + "/operations")
  @Operation(summary = "List a service's operations with their kinds")
  void jaegerV3Operations(
      Identity caller,
      @PathVariable String index,
      HttpServletRequest http,
      HttpServletResponse response) {
    reads.serve(
        caller,
        index,
        http,
        response,
        (request, spans) ->
            Map.of("operations", JaegerController.operations(request, spans, "internal")));
  }

  @JaegerRoute(API + "/trace-summaries")
  @Operation(summary = "Sum up the traces that have a matching span")
  void jaegerV3Summaries(
      Identity caller,
      @PathVariable String index,
      HttpServletRequest http,
      HttpServletResponse response) {
    reads.serve(
        caller,
        index,
        http,
        response,
        (request, spans) ->
            Map.of("summaries", Lists.transform(find(request, spans, false), OtlpJson::summary)));
  }

  @JaegerRoute(API + "/traces")
  @Operation(summary = "Find the traces that have a matching span, as OTLP")
  void jaegerV3Traces(
      Identity caller,
      @PathVariable String index,
      HttpServletRequest http,
      HttpServletResponse response) {
    reads.serve(
        caller,
        index,
        http,
        response,
        (request, spans) -> OtlpJson.traces(find(request, spans, true)));
  }

  @JaegerRoute(API + "/traces/{id}")
  @Operation(summary = "Get one trace, as OTLP")
  void jaegerV3Trace(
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
        (request, spans) -> OtlpJson.traces(JaegerReads.trace(spans, id)));
  }

  private static List<List<Span>> find(
      JaegerRequest request, SpanStore spans, boolean withAttributes) {
    return spans.traces(spans.find(TraceSearch.ofVersion3(request)), withAttributes);
  }
}
