package org.siglake.tenancy;

import static java.util.Objects.requireNonNullElse;

import com.google.common.net.InetAddresses;
import jakarta.servlet.http.HttpServletRequest;
import org.siglake.platform.ErrorCode;
import org.siglake.platform.PortSettings;
import org.siglake.platform.SiglakeException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;

/** Keeps a web page that the user happens to have open from driving the server. Thread-safe. */
final class BrowserGuard {
  private static final Logger LOG = LoggerFactory.getLogger(BrowserGuard.class);

  private final boolean reliesOnLoopback;

  BrowserGuard(IdentitySettings identity, PortSettings ports) {
    boolean loopback = ports.host().isLoopbackAddress();
    this.reliesOnLoopback = identity.isOpen() && loopback;
    if (identity.isOpen() && !loopback) {
      LOG.warn(
          "Anyone who can reach {} can write, read and delete logs. Set --auth-tokens or --oidc-issuer.",
          ports.host().getHostAddress());
    }
  }

  void check(HttpServletRequest request) {
    String host = requireNonNullElse(request.getHeader(HttpHeaders.HOST), "localhost");
    String origin = request.getHeader(HttpHeaders.ORIGIN);
    if (origin != null && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(host)) {
      throw new SiglakeException(
          ErrorCode.FORBIDDEN, "A page from %s may not call this server.".formatted(origin));
    }
    // A page can point its own name at 127.0.0.1, and is then of the same origin as we are.
    if (reliesOnLoopback && !isOwnName(request.getServerName())) {
      throw new SiglakeException(
          ErrorCode.FORBIDDEN,
          "Without tokens, this server answers only as localhost or by its address, not as %s."
              .formatted(host));
    }
  }

  private static boolean isOwnName(String name) {
    return name.equalsIgnoreCase("localhost") || InetAddresses.isUriInetAddress(name);
  }
}
