package org.siglake.platform;

import java.net.InetAddress;
import java.util.Map;

/** Where a process listens for HTTP: only on the ports of its roles. Port 0 picks a free one. */
public record PortSettings(InetAddress host, Map<Port, Integer> ports) {}
