package org.siglake.http;

import java.net.InetAddress;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a process listens for HTTP: only on the ports of its roles. Port 0 picks a free one.
 *
 * @param otlpPort a second number for the ingest port, where OpenTelemetry's SDKs look for it
 */
public record PortSettings(
    InetAddress host, Map<Port, Integer> ports, @Nullable Integer otlpPort) {}
