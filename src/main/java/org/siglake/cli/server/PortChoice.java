package org.siglake.cli.server;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.ServerSocket;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.siglake.errors.ErrorCode;
import org.siglake.http.Port;
import org.siglake.http.PortSettings;
import org.siglake.platform.Roles;
import org.siglake.platform.ServerSettings;

/** Which ports a process with these roles opens. */
record PortChoice(ServerSettings server, Set<String> roles) {
  private static final int OTLP_PORT = 4318;

  PortSettings settings() {
    Map<Port, Integer> ports = new EnumMap<>(Port.class);
    int usualMetricsPort = 9101;
    if (roles.contains(Roles.QUERY)) {
      ports.put(Port.QUERY, server.queryPort());
      usualMetricsPort = 9105;
    }
    if (roles.contains(Roles.INGEST)) {
      ports.put(Port.INGEST, server.ingestPort());
      usualMetricsPort = 9100;
    }
    ports.put(Port.METRICS, requireNonNullElse(server.metricsPort(), usualMetricsPort));
    boolean second =
        roles.contains(Roles.INGEST)
            && server.otlpPort() != null
            && (server.otlpPort() == 0 || server.otlpPort() != server.ingestPort());
    return new PortSettings(server.host(), ports, second ? server.otlpPort() : null);
  }

  /**
   * The ports to open now. Fails with the flag to change if one is taken, since the servers would
   * not say which it was.
   */
  PortSettings freePorts() {
    PortSettings settings = settings();
    Map<String, Integer> wanted = new LinkedHashMap<>();
    settings
        .ports()
        .forEach((port, number) -> wanted.put(port.name().toLowerCase(Locale.ROOT), number));
    if (roles.contains(Roles.INGEST)) {
      wanted.put("grpc", server.grpcPort());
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
            throw ErrorCode.UNAVAILABLE.error(
                "Cannot listen on %s port %d: %s. Change --%s-port or --host.",
                server.host().getHostAddress(), number, obstacle.get(), name);
          }
        });
    return offersOtlpPort() && !seen.contains(OTLP_PORT) && obstacle(OTLP_PORT).isEmpty()
        ? new PortSettings(server.host(), settings.ports(), OTLP_PORT)
        : settings;
  }

  /** Whoever moves a port may be making room for a collector, which will want 4318 too. */
  private boolean offersOtlpPort() {
    return roles.contains(Roles.INGEST)
        && server.otlpPort() == null
        && server.ingestPort() == ServerSettings.INGEST_PORT
        && server.grpcPort() == ServerSettings.GRPC_PORT;
  }

  private Optional<String> obstacle(int port) {
    try {
      new ServerSocket(port, 0, server.host()).close();
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }
}
