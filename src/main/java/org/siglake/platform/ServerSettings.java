package org.siglake.platform;

import static org.siglake.platform.Roles.COMPACTOR;
import static org.siglake.platform.Roles.INGEST;
import static org.siglake.platform.Roles.QUERY;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.siglake.settings.Flag;
import org.siglake.settings.Settings;
import org.siglake.settings.UsedBy;
import org.siglake.settings.Values;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.core.annotation.Order;
import org.springframework.core.convert.converter.Converter;
import org.springframework.util.unit.DataSize;

/** Where a process listens, how it proves who it is, and how much memory it takes. */
@ConfigurationProperties(Settings.PREFIX)
@Order(2)
public record ServerSettings(
    @UsedBy({INGEST, COMPACTOR, QUERY})
        @DefaultValue("127.0.0.1")
        @Flag(help = "The address to listen on.", label = "ADDRESS", converter = Host.class)
        InetAddress host,
    @UsedBy(INGEST)
        @DefaultValue("" + INGEST_PORT)
        @Flag(
            help = "OTLP over HTTP, and bulk. For any port, 0 picks a free one.",
            label = "PORT",
            min = 0,
            max = MAX_PORT)
        int ingestPort,
    @UsedBy(INGEST)
        @DefaultValue("" + GRPC_PORT)
        @Flag(help = "OTLP over gRPC.", label = "PORT", min = 0, max = MAX_PORT)
        int grpcPort,
    @UsedBy(INGEST)
        @Flag(
            help =
                "A second ingest port, for OpenTelemetry's SDKs. Default: 4318, if it is free and the two ports above are the usual ones. For none, repeat --ingest-port's number.",
            label = "PORT",
            min = 0,
            max = MAX_PORT)
        @Nullable Integer otlpPort,
    @UsedBy(QUERY)
        @DefaultValue("8089")
        @Flag(help = "SQL and index management.", label = "PORT", min = 0, max = MAX_PORT)
        int queryPort,
    @UsedBy({INGEST, COMPACTOR, QUERY})
        @Flag(
            help = "Prometheus metrics. Default: 9100; compactor 9101; query-server 9105.",
            label = "PORT",
            min = 0,
            max = MAX_PORT)
        @Nullable Integer metricsPort,
    @UsedBy({INGEST, QUERY})
        @Flag(help = "Speak TLS, with this PEM certificate chain.", label = "FILE")
        @Nullable Path tlsCert,
    @UsedBy({INGEST, QUERY})
        @Flag(help = "Its private key, as PEM without a password.", label = "FILE")
        @Nullable Path tlsKey,
    @UsedBy({INGEST, COMPACTOR, QUERY})
        @Name("client-timeout-secs")
        @DefaultValue("10")
        @Flag(help = "How long to wait for a request's headers, or for a body that has stalled.")
        Duration clientTimeout,
    @Flag(
            help = "Resident memory. Default: all that the container or machine has, up to 4GiB.",
            label = "SIZE",
            converter = Memory.class)
        @Nullable MemoryBudget memoryLimit) {
  public static final int INGEST_PORT = 8088;
  public static final int GRPC_PORT = 4317;
  private static final int MAX_PORT = 65_535;
  private static final DataSize LARGEST_DEFAULT_MEMORY = DataSize.ofGigabytes(4);

  public MemoryBudget memory() {
    if (memoryLimit != null) {
      return memoryLimit;
    }
    // In a container, the JVM reports the container's limit here.
    long available =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    long bytes = Math.min(available, LARGEST_DEFAULT_MEMORY.toBytes());
    return new MemoryBudget(DataSize.ofBytes(Math.max(bytes, MemoryBudget.MINIMUM.toBytes())));
  }

  static final class Memory implements Converter<String, MemoryBudget> {
    @Override
    public MemoryBudget convert(String text) {
      return new MemoryBudget(Values.size(text));
    }
  }

  static final class Host implements Converter<String, InetAddress> {
    @Override
    public InetAddress convert(String text) {
      try {
        return InetAddress.getByName(text);
      } catch (UnknownHostException e) {
        throw Values.bad(text, "an address of this machine, such as 127.0.0.1 or 0.0.0.0");
      }
    }
  }
}
