package org.siglake.jaeger;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.http.ErrorFormat;
import org.siglake.http.Port;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.query.http.HttpQueries;
import org.siglake.security.ChainBuilder;
import org.siglake.security.Identity;
import org.siglake.security.Scope;
import org.springframework.context.annotation.Bean;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.web.SecurityFilterChain;

/** Admits each request of Jaeger's API as one query. Thread-safe. */
@RoleComponent(Roles.QUERY)
record JaegerReads(HttpQueries queries, MemoryBudget memory, Clock clock) {
  static final String API = "/api/v1/jaeger/{index}/api";

  @Bean
  static SecurityFilterChain jaegerChain(ChainBuilder chain) {
    return chain
        .on(Port.QUERY)
        .allow(Scope.QUERY, "/api/v1/jaeger/**")
        .errors(JaegerReads::refusal)
        .build();
  }

  /** The handler gives the body of the answer. */
  void serve(
      Identity caller,
      String index,
      HttpServletRequest http,
      HttpServletResponse response,
      BiFunction<JaegerRequest, SpanStore, Object> handler) {
    queries.serve(
        caller,
        http.getRequestURI(),
        http,
        response,
        call -> {
          call.describe(HttpQueries.describe(http.getParameterMap()));
          queries.send(
              response,
              handler.apply(
                  new JaegerRequest(http, clock.instant()),
                  new SpanStore(call, index, memory.answerBytes())));
        });
  }

  static List<List<Span>> trace(SpanStore spans, String id) {
    List<List<Span>> found = spans.traces(List.of(JaegerRequest.traceId(id)), true);
    if (found.isEmpty()) {
      throw ErrorCode.NOT_FOUND.error("trace not found");
    }
    return found;
  }

  private static ResponseEntity<Object> refusal(
      SiglakeException failure, HttpServletRequest request) {
    int status = failure.code().httpStatus();
    return ErrorFormat.start(status, failure)
        .contentType(MediaType.APPLICATION_JSON)
        .body(
            request.getRequestURI().contains("/api/v3/")
                ? Map.of("error", Map.of("httpCode", status, "message", failure.getMessage()))
                : JaegerJson.envelope(List.of())
                    .putNull("data")
                    .putPOJO(
                        "errors", List.of(Map.of("code", status, "msg", failure.getMessage()))));
  }
}
