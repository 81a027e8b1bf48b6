package org.siglake.security;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.springframework.security.core.context.SecurityContextHolder;

/** Settles the tenant of a request whose caller is known and has the route's scope. */
record TenantFilter(Authorizer authorizer) implements Filter {
  static Caller caller() {
    return Caller.of(requireNonNull(SecurityContextHolder.getContext().getAuthentication()));
  }

  @Override
  public void doFilter(ServletRequest in, ServletResponse response, FilterChain rest)
      throws IOException, ServletException {
    HttpServletRequest request = (HttpServletRequest) in;
    Set<Scope> scopes = RequestIdentity.scopes(request);
    if (!scopes.isEmpty()) {
      List<String> asked = Collections.list(request.getHeaders(Authorizer.SCOPE_HEADER));
      RequestIdentity.set(request, authorizer.identify(caller(), asked, scopes));
    }
    rest.doFilter(request, response);
  }
}
