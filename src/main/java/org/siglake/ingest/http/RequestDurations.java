package org.siglake.ingest.http;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.grpc.Metadata;
import io.grpc.ServerStreamTracer;
import io.grpc.Status;
import io.grpc.netty.NettyServerBuilder;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.siglake.http.HttpPorts;
import org.siglake.http.Port;
import org.siglake.platform.Latencies;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.grpc.server.ServerBuilderCustomizer;
import org.springframework.web.filter.OncePerRequestFilter;

/** Times each gRPC call, and each POST and PUT on the ingest port. Thread-safe. */
@RoleComponent(Roles.INGEST)
@Order(Ordered.HIGHEST_PRECEDENCE)
final class RequestDurations extends OncePerRequestFilter
    implements ServerBuilderCustomizer<NettyServerBuilder> {
  private static final Set<String> WRITING_METHODS = Set.of("POST", "PUT");

  private final HttpPorts ports;
  private final Map<Outcome, Timer> http;
  private final Map<Outcome, Timer> grpc;

  private enum Outcome {
    ACCEPTED,
    /** The sender is at fault, or has left. */
    INVALID,
    /** The server is overloaded, and the sender keeps its rows. */
    RETRY,
    FAILED;

    static Outcome ofHttp(int status) {
      return switch (status) {
        case 429, 503, 504 -> RETRY;
        case 500 -> FAILED;
        default -> status < 300 ? ACCEPTED : INVALID;
      };
    }

    static Outcome ofGrpc(Status status) {
      return switch (status.getCode()) {
        case OK -> ACCEPTED;
        case UNAVAILABLE -> RETRY;
        case INTERNAL, UNKNOWN -> FAILED;
        default -> INVALID;
      };
    }
  }

  RequestDurations(HttpPorts ports, MeterRegistry registry) {
    this.ports = ports;
    this.http = timers(registry, "http");
    this.grpc = timers(registry, "grpc");
  }

  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    return !ports.isPortOf(Port.INGEST, request) || !WRITING_METHODS.contains(request.getMethod());
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    Timer.Sample sample = Timer.start();
    Outcome outcome = Outcome.FAILED;
    try {
      chain.doFilter(request, response);
      outcome = Outcome.ofHttp(response.getStatus());
    } finally {
      sample.stop(requireNonNull(http.get(outcome)));
    }
  }

  @Override
  public void customize(NettyServerBuilder server) {
    server.addStreamTracerFactory(
        new ServerStreamTracer.Factory() {
          @Override
          public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
            return new TimedCall();
          }
        });
  }

  private final class TimedCall extends ServerStreamTracer {
    private final Timer.Sample sample = Timer.start();

    @Override
    public void streamClosed(Status status) {
      sample.stop(requireNonNull(grpc.get(Outcome.ofGrpc(status))));
    }
  }

  private static Map<Outcome, Timer> timers(MeterRegistry registry, String protocol) {
    return Maps.toMap(
        List.of(Outcome.values()),
        outcome ->
            Latencies.histogram(
                registry,
                "siglake.ingest.request.duration",
                "protocol",
                protocol,
                "outcome",
                outcome.name().toLowerCase(Locale.ROOT)));
  }
}
