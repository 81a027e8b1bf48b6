package org.siglake.loki.read;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.logql.pipeline.Entry;
import org.siglake.logql.pipeline.LogSelection;
import org.siglake.logql.scan.LogTail;
import org.siglake.logql.syntax.LogQl;
import org.siglake.query.QueryService;
import org.siglake.query.tail.TailService;
import org.siglake.security.Authorizer;
import org.siglake.security.Identity;
import org.siglake.security.Scope;
import org.siglake.sql.Period;
import org.siglake.tenancy.TenantId;
import org.springframework.http.HttpHeaders;
import org.springframework.http.server.ServletServerHttpRequest;
import org.springframework.http.server.ServletServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.handler.AbstractWebSocketHandler;
import org.springframework.web.socket.server.support.DefaultHandshakeHandler;

/** Opens the WebSocket of a live tail. Each has a thread, which asks for new lines every second. */
@ServedOn(Port.QUERY)
@Tag(name = "Loki")
final class LiveTailController implements AutoCloseable {
  static final String TAIL = LokiReads.API + "/tail";

  private static final int MAX_TAILS_OF_A_TENANT = 10;
  private static final int DEFAULT_LINES = 100;

  private final LokiReads reads;
  private final QueryService service;
  private final Clock clock;
  private final TailService tails;
  private final Authorizer authorizer;
  private final Multiset<TenantId> open = ConcurrentHashMultiset.create();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("loki-tail-%d").setDaemon(true).build());

  LiveTailController(
      LokiReads reads,
      QueryService service,
      TailService tails,
      Authorizer authorizer,
      Clock clock) {
    this.service = service;
    this.clock = clock;
    this.reads = reads;
    this.tails = tails;
    this.authorizer = authorizer;
  }

  @GetMapping(TAIL)
  @Operation(summary = "Follow the lines of a LogQL query over a WebSocket")
  @ApiResponse(
      responseCode = "101",
      description = "Each message has streams, as Loki's do",
      content = @Content)
  @ApiResponse(
      responseCode = "default",
      description = "The reason, as plain text",
      content = @Content)
  void tail(Identity caller, HttpServletRequest http, HttpServletResponse response) {
    // A tail outlasts its request, and must not outlast its token.
    String token = http.getHeader(HttpHeaders.AUTHORIZATION);
    Supplier<Identity> admitted =
        () -> authorizer.admit(token, List.of(caller.tenant().value()), Set.of(Scope.QUERY));
    reads.admit(
        caller,
        http,
        response,
        (request, store, call) -> {
          LogSelection selection = LogQl.parseLogs(request.query());
          int limit = request.count("limit", DEFAULT_LINES, LokiRequest.MAX_LINES);
          Period recent = request.period();
          if (!"websocket".equalsIgnoreCase(http.getHeader(HttpHeaders.UPGRADE))) {
            throw SiglakeException.invalid(
                "This route takes a WebSocket, and the request asks for none.");
          }
          if (open.count(caller.tenant()) >= MAX_TAILS_OF_A_TENANT) {
            throw ErrorCode.TOO_MANY_REQUESTS.error(
                "A tenant may have %d live tails on one server.", MAX_TAILS_OF_A_TENANT);
          }
          LogTail lines = new LogTail(call, tails, selection);
          LiveTail tail = new LiveTail(service, clock, admitted, request.query(), lines);
          upgrade(http, response, caller.tenant(), tail, lines.recent(store, recent, limit));
        });
  }

  private void upgrade(
      HttpServletRequest http,
      HttpServletResponse response,
      TenantId tenant,
      LiveTail tail,
      List<Entry> recent)
      throws IOException {
    AbstractWebSocketHandler handler =
        new AbstractWebSocketHandler() {
          @Override
          public void afterConnectionEstablished(WebSocketSession session) throws IOException {
            // Several handshakes may have passed the check at once.
            if (open.add(tenant, 1) >= MAX_TAILS_OF_A_TENANT) {
              open.remove(tenant);
              session.close(CloseStatus.SERVICE_OVERLOAD);
              return;
            }
            threads.execute(
                () -> {
                  try {
                    tail.run(session, recent);
                  } finally {
                    open.remove(tenant);
                  }
                });
          }
        };
    try (ServletServerHttpResponse answer = new ServletServerHttpResponse(response)) {
      new DefaultHandshakeHandler()
          .doHandshake(new ServletServerHttpRequest(http), answer, handler, new HashMap<>());
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
