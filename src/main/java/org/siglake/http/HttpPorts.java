package org.siglake.http;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.catalina.connector.Connector;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.MemoryBudget.HeapShare;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.tomcat.SslConnectorCustomizer;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.Ssl.ClientAuth;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.stereotype.Component;

/** Gives one Tomcat a connector for each port, and tells which of them a request came in by. */
@Component
public final class HttpPorts implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {
  /** If an SSL bundle has this name, every port but that of the metrics speaks TLS with it. */
  public static final String TLS_BUNDLE = "server";

  /** Enough that a crowd of slow clients leaves some over. */
  private static final int THREADS = SlowClients.CROWD + 144;

  /** Room for a token of 8 kB, also in the base 64 of basic authentication. */
  private static final int HEADER_BYTES = 16 * 1024;

  /** Grafana puts a whole query into the URL, with every value of its variables. */
  private static final int QUERY_HEADER_BYTES = 64 * 1024;

  /** A sender that never connects anew would never reach a new replica. */
  private static final int INGEST_REQUESTS_PER_CONNECTION = 1000;

  private final PortSettings settings;
  private final SslBundles bundles;
  private final SlowClients slowClients;
  private final MemoryBudget memory;
  private final Map<Port, Connector> connectors = new ConcurrentHashMap<>();
  private volatile @Nullable Connector otlp;

  HttpPorts(
      PortSettings settings, SslBundles bundles, SlowClients slowClients, MemoryBudget memory) {
    this.memory = memory;
    this.slowClients = slowClients;
    this.bundles = bundles;
    this.settings = settings;
  }

  /** The number of a port that this process has opened. */
  public Optional<Integer> number(Port port) {
    return Optional.ofNullable(connectors.get(port)).map(Connector::getLocalPort);
  }

  /** The second number of the ingest port, if it has one. */
  public Optional<Integer> otlpNumber() {
    return Optional.ofNullable(otlp).map(Connector::getLocalPort);
  }

  public String scheme(Port port) {
    return usesTls(port) ? "https" : "http";
  }

  public boolean isPortOf(Port port, HttpServletRequest request) {
    return cameBy(connectors.get(port), request) || (port == Port.INGEST && cameBy(otlp, request));
  }

  private static boolean cameBy(@Nullable Connector connector, HttpServletRequest request) {
    return connector != null && connector.getLocalPort() == request.getLocalPort();
  }

  @Override
  public void customize(TomcatServletWebServerFactory factory) {
    List<Port> ports = List.copyOf(new TreeSet<>(settings.ports().keySet()));
    factory.setProtocol(PacedProtocol.class.getName());
    factory.addEngineValves(new UnreadBodies());
    factory.addConnectorCustomizers(builtIn -> open(builtIn, ports.get(0)));
    for (Port port : ports.subList(1, ports.size())) {
      factory.addAdditionalConnectors(open(newConnector(), port));
    }
    Integer otlpPort = settings.otlpPort();
    if (otlpPort != null) {
      Connector second = configure(newConnector(), Port.INGEST, otlpPort);
      factory.addAdditionalConnectors(second);
      otlp = second;
    }
  }

  private static Connector newConnector() {
    return new Connector(PacedProtocol.class.getName());
  }

  private Connector open(Connector connector, Port port) {
    connectors.put(port, connector);
    return configure(connector, port, requireNonNull(settings.ports().get(port)));
  }

  private Connector configure(Connector connector, Port port, int number) {
    connector.setPort(number);
    connector.setThrowOnFailure(true);
    // curl calls every body a form. Looking at a query parameter must not consume it as one.
    connector.setParseBodyMethods("");
    PacedProtocol http = (PacedProtocol) connector.getProtocolHandler();
    // Ingest streams its bodies, and accounts for what it keeps of them.
    http.pace(
        slowClients,
        new BodyMemory(
            port == Port.INGEST ? Long.MAX_VALUE : memory.bytesFor(HeapShare.QUERY_BODIES)));
    if (port == Port.INGEST) {
      http.serveShippers();
    }
    if (port == Port.QUERY) {
      // The firewall lets it through only where a name may have one.
      connector.setEncodedSolidusHandling("passthrough");
    }
    http.setAddress(settings.host());
    http.setMaxHttpRequestHeaderSize(port == Port.QUERY ? QUERY_HEADER_BYTES : HEADER_BYTES);
    http.setMaxKeepAliveRequests(port == Port.INGEST ? INGEST_REQUESTS_PER_CONNECTION : -1);
    // A quarter as many reads as by default, for a body of a megabyte or two.
    http.setProperty("socket.appReadBufSize", "32768");
    http.setMaxThreads(THREADS);
    http.setAcceptCount(THREADS);
    if (usesTls(port)) {
      new SslConnectorCustomizer(LogFactory.getLog(HttpPorts.class), connector, ClientAuth.NONE)
          .customize(bundles.getBundle(TLS_BUNDLE), Map.of());
    }
    return connector;
  }

  private boolean usesTls(Port port) {
    return port != Port.METRICS && bundles.getBundleNames().contains(TLS_BUNDLE);
  }
}
