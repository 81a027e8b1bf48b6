package org.siglake.loki.read;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Clock;
import org.siglake.http.Port;
import org.siglake.logql.scan.HeapAllowance;
import org.siglake.logql.scan.LogStore;
import org.siglake.loki.PlainErrors;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.query.QueryCall;
import org.siglake.query.http.HttpQueries;
import org.siglake.security.ChainBuilder;
import org.siglake.security.Identity;
import org.siglake.security.Scope;
import org.springframework.context.annotation.Bean;
import org.springframework.http.MediaType;
import org.springframework.security.web.SecurityFilterChain;
import tools.jackson.databind.json.JsonMapper;

/** Admits each request of Loki's API as one query. Thread-safe. */
@RoleComponent(Roles.QUERY)
record LokiReads(HttpQueries queries, JsonMapper mapper, MemoryBudget memory, Clock clock) {
  static final String API = "/loki/api/v1";

  /** Gives the body of the answer. */
  interface Handler {
    Object answer(LokiRequest request, LogStore store, QueryCall call);
  }

  /** Writes the answer itself. */
  interface Responder {
    void respond(LokiRequest request, LogStore store, QueryCall call) throws IOException;
  }

  @Bean
  static SecurityFilterChain lokiReadChain(ChainBuilder chain) {
    String routes =
        "/{route:query|query_range|labels?|series|detected_labels|detected_fields|patterns|drilldown-limits|tail}";
    return chain
        .on(Port.QUERY)
        .allow(
            Scope.QUERY,
            API + routes,
            API + "/index/{route:stats|volume}",
            API + "/{route:label|detected_field}/{name}/values")
        .errors(PlainErrors::answer)
        .build();
  }

  void serve(
      Identity caller, HttpServletRequest http, HttpServletResponse response, Handler handler) {
    admit(
        caller,
        http,
        response,
        (request, store, call) -> {
          Object body = handler.answer(request, store, call);
          response.setContentType(MediaType.APPLICATION_JSON_VALUE);
          mapper.writeValue(response.getOutputStream(), body);
        });
  }

  void admit(
      Identity caller, HttpServletRequest http, HttpServletResponse response, Responder responder) {
    queries.serve(
        caller,
        http.getRequestURI(),
        http,
        response,
        call -> {
          LogStore store = new LogStore(call, new HeapAllowance(memory.answerBytes()));
          responder.respond(LokiRequest.read(http, call, clock.instant()), store, call);
        });
  }
}
