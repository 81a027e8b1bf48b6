package org.siglake.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.http.Port;
import org.siglake.http.PortSettings;
import org.siglake.platform.Roles;
import picocli.CommandLine.Option;

/** Where a server listens. */
final class NetworkOptions {
  private static final int INGEST_PORT = 8088;
  private static final int GRPC_PORT = 4317;
  private static final int OTLP_PORT = 4318;

  @Option(
      names = "--host",
      defaultValue = "127.0.0.1",
      paramLabel = "ADDRESS",
      converter = Values.Host.class,
      description = "The address to listen on.")
  private InetAddress host;

  @Option(
      names = "--ingest-port",
      defaultValue = "" + INGEST_PORT,
      paramLabel = "PORT",
      converter = Values.PortNumber.class,
      description = "OTLP over HTTP, and bulk. For any port, 0 picks a free one.")
  private int ingestPort;

  @Option(
      names = "--grpc-port",
      defaultValue = "" + GRPC_PORT,
      paramLabel = "PORT",
      converter = Values.PortNumber.class,
      description = "OTLP over gRPC.")
  private int grpcPort;

  @Option(
      names = "--otlp-port",
      paramLabel = "PORT",
      converter = Values.PortNumber.class,
      description =
          "A second ingest port, for OpenTelemetry's SDKs. Default: 4318, if it is free and the two"
              + " ports above are the usual ones. For none, repeat --ingest-port's number.")
  private @Nullable Integer otlpPort;

  @Option(
      names = "--query-port",
      defaultValue = "8089",
      paramLabel = "PORT",
      converter = Values.PortNumber.class,
      description = "SQL and index management.")
  private int queryPort;

  @Option(
      names = "--metrics-port",
      paramLabel = "PORT",
      converter = Values.PortNumber.class,
      description = "Prometheus metrics. Default: 9100; compactor 9101; query-server 9105.")
  private @Nullable Integer metricsPort;

  int grpcPort() {
    return grpcPort;
  }

  PortSettings settings(Set<String> roles) {
    Map<Port, Integer> ports = new EnumMap<>(Port.class);
    int usualMetricsPort = 9101;
    if (roles.contains(Roles.QUERY)) {
      ports.put(Port.QUERY, queryPort);
      usualMetricsPort = 9105;
    }
    if (roles.contains(Roles.INGEST)) {
      ports.put(Port.INGEST, ingestPort);
      usualMetricsPort = 9100;
    }
    ports.put(Port.METRICS, requireNonNullElse(metricsPort, usualMetricsPort));
    boolean second =
        roles.contains(Roles.INGEST)
            && otlpPort != null
            && (otlpPort == 0 || otlpPort != ingestPort);
    return new PortSettings(host, ports, second ? otlpPort : null);
  }

  /**
   * The ports to open now. Fails with the flag to change if one is taken, since the servers would
   * not say which it was.
   */
  PortSettings freePorts(Set<String> roles) {
    PortSettings settings = settings(roles);
    Map<String, Integer> wanted = new LinkedHashMap<>();
    settings
        .ports()
        .forEach((port, number) -> wanted.put(port.name().toLowerCase(Locale.ROOT), number));
    if (roles.contains(Roles.INGEST)) {
      wanted.put("grpc", grpcPort);
    }
    if (settings.otlpPort() != null) {
      wanted.put("otlp", settings.otlpPort());
    }
    Set<Integer> seen = new HashSet<>();
    wanted.values().removeIf(number -> number == 0);
    wanted.forEach(
        (name, number) -> {
          Optional<String> obstacle =
              seen.add(number) ? obstacle(number) : Optional.of("Another flag names the same port");
          if (obstacle.isPresent()) {
            throw new SiglakeException(
                ErrorCode.UNAVAILABLE,
                "Cannot listen on %s port %d: %s. Change --%s-port or --host."
                    .formatted(host.getHostAddress(), number, obstacle.get(), name));
          }
        });
    return offersOtlpPort(roles) && !seen.contains(OTLP_PORT) && obstacle(OTLP_PORT).isEmpty()
        ? new PortSettings(host, settings.ports(), OTLP_PORT)
        : settings;
  }

  /** Whoever moves a port may be making room for a collector, which will want 4318 too. */
  private boolean offersOtlpPort(Set<String> roles) {
    return roles.contains(Roles.INGEST)
        && otlpPort == null
        && ingestPort == INGEST_PORT
        && grpcPort == GRPC_PORT;
  }

  private Optional<String> obstacle(int port) {
    try {
      new ServerSocket(port, 0, host).close();
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }
}
