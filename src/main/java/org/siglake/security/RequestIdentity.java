package org.siglake.security;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.siglake.tenancy.TenantId;
import org.springframework.core.MethodParameter;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;

/**
 * Where an HTTP request carries its route's scopes and the {@link Identity} that it was admitted
 * under. That fills the {@code Identity} or {@link TenantId} parameter of a controller's method.
 */
public final class RequestIdentity implements HandlerMethodArgumentResolver {
  private static final String IDENTITY = Identity.class.getName();
  private static final String SCOPES = Scope.class.getName();

  RequestIdentity() {}

  /** The caller of a route that only the admin scope allows. Nothing for any other route. */
  public static Optional<Identity> ofAdmin(HttpServletRequest request) {
    return Optional.ofNullable((Identity) request.getAttribute(IDENTITY))
        .filter(caller -> scopes(request).equals(Set.of(Scope.ADMIN)));
  }

  static void set(HttpServletRequest request, Identity identity) {
    request.setAttribute(IDENTITY, identity);
  }

  /** Any one of them allows the route. There are none if it needs no token, or does not exist. */
  @SuppressWarnings("unchecked")
  static Set<Scope> scopes(HttpServletRequest request) {
    return (Set<Scope>) request.getAttribute(SCOPES);
  }

  static void setScopes(HttpServletRequest request, Set<Scope> scopes) {
    request.setAttribute(SCOPES, scopes);
  }

  @Override
  public boolean supportsParameter(MethodParameter parameter) {
    return parameter.getParameterType() == TenantId.class
        || parameter.getParameterType() == Identity.class;
  }

  @Override
  public Object resolveArgument(
      MethodParameter parameter,
      @Nullable ModelAndViewContainer container,
      NativeWebRequest request,
      @Nullable WebDataBinderFactory binders) {
    Identity identity =
        (Identity) requireNonNull(request.getAttribute(IDENTITY, NativeWebRequest.SCOPE_REQUEST));
    return parameter.getParameterType() == Identity.class ? identity : identity.tenant();
  }
}
