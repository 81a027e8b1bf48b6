package org.siglake.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.Port;
import org.siglake.platform.PortSettings;
import org.siglake.platform.Roles;
import org.siglake.platform.SiglakeException;
import picocli.CommandLine.Option;

/** Where a server listens. */
final class NetworkOptions {
  @Option(
      names = "--host",
      defaultValue = "127.0.0.1",
      paramLabel = "ADDRESS",
      converter = Values.Host.class,
      description = "The address to listen on.")
  private InetAddress host;

  @Option(
      names = "--ingest-port",
      defaultValue = "8088",
      paramLabel = "PORT",
      converter = Values.PortNumber.class,
      description = "OTLP over HTTP, and bulk. For any port, 0 picks a free one.")
  private int ingestPort;

  @Option(
      names = "--grpc-port",
      defaultValue = "4317",
      paramLabel = "PORT",
      converter = Values.PortNumber.class,
      description = "OTLP over gRPC.")
  private int grpcPort;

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
    return new PortSettings(host, ports);
  }

  /** Fails with the flag to change if a port is taken. The servers would not say which it was. */
  void checkFree(Set<String> roles) {
    Map<String, Integer> wanted = new LinkedHashMap<>();
    settings(roles)
        .ports()
        .forEach((port, number) -> wanted.put(port.name().toLowerCase(Locale.ROOT), number));
    if (roles.contains(Roles.INGEST)) {
      wanted.put("grpc", grpcPort);
    }
    Set<Integer> seen = new HashSet<>();
    wanted.values().removeIf(number -> number == 0);
    wanted.forEach(
        (name, number) -> {
          try {
            new ServerSocket(number, 0, host).close();
            if (!seen.add(number)) {
              throw new BindException("Another flag names the same port");
            }
          } catch (IOException e) {
            throw new SiglakeException(
                ErrorCode.UNAVAILABLE,
                "Cannot listen on %s port %d: %s. Change --%s-port or --host."
                    .formatted(host.getHostAddress(), number, e.getMessage(), name),
                e);
          }
        });
  }
}
