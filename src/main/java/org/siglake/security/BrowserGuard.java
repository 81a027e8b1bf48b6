package org.siglake.security;

import static java.util.Objects.requireNonNullElse;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Set;
import org.siglake.errors.ErrorCode;
import org.siglake.http.PortSettings;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;

/** Keeps a web page that the user happens to have open from driving the server. Thread-safe. */
@RoleComponent({Roles.INGEST, Roles.QUERY})
final class BrowserGuard {
  private static final Logger LOG = LoggerFactory.getLogger(BrowserGuard.class);

  private final boolean open;
  private final AllowedHosts hosts;

  BrowserGuard(IdentitySettings identity, PortSettings ports) {
    this.open = identity.isOpen();
    this.hosts = new AllowedHosts(identity.allowedHosts());
    if (open && !ports.host().isLoopbackAddress()) {
      LOG.warn(
          "Anyone who can reach {} can write, read and delete logs. Set --auth-tokens or --oidc-issuer.",
          ports.host().getHostAddress());
    }
  }

  /** Checks a request for a route that any one of the scopes allows. */
  void check(HttpServletRequest request, Set<Scope> scopes) {
    String host = requireNonNullElse(request.getHeader(HttpHeaders.HOST), "localhost");
    String origin = request.getHeader(HttpHeaders.ORIGIN);
    if (origin != null && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(host)) {
      throw ErrorCode.FORBIDDEN.error("A page from %s may not call this server.", origin);
    }
    // A page can point its own name at this server, and is then of the same origin as we are. It
    // cannot write without sending an Origin, so shippers may call the server what they like.
    boolean shipper = origin == null && scopes.contains(Scope.INGEST);
    if (open && !shipper && !hosts.allows(host)) {
      throw ErrorCode.FORBIDDEN.error(
          "Without tokens, this server does not answer as %s. Call it by its address, add the name"
              + " to --allowed-hosts, or set --auth-tokens.",
          host);
    }
  }
}
