package org.siglake.security;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import jakarta.servlet.http.HttpServletRequest;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.mapping.Access;
import org.siglake.mapping.IndexLimit;
import org.siglake.tenancy.TenantId;
import org.springframework.core.MethodParameter;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;

/**
 * Where an HTTP request carries its route's scopes and the {@link Identity} that it was admitted
 * under. That fills a parameter of a controller's method: an {@code Identity}, an {@link Access} or
 * a {@link TenantId}. The last stands for all indexes, so a caller with a limit is refused for it.
 */
public final class RequestIdentity implements HandlerMethodArgumentResolver {
  private static final String IDENTITY = Identity.class.getName();
  private static final String SCOPES = Scope.class.getName();

  RequestIdentity() {}

  /** Nothing for a route that needs no token. */
  public static Optional<Identity> of(HttpServletRequest request) {
    return Optional.ofNullable((Identity) request.getAttribute(IDENTITY));
  }

  /** Whether only the admin scope allows the request's route. */
  public static boolean needsAdmin(HttpServletRequest request) {
    return Set.of(Scope.ADMIN).equals(scopes(request));
  }

  /** Each scope of this thread's caller, whatever the route, with the indexes that it is for. */
  public static Map<Scope, IndexLimit> rights() {
    Authentication caller = requireNonNull(SecurityContextHolder.getContext().getAuthentication());
    return Maps.toMap(
        Sets.filter(EnumSet.allOf(Scope.class), caller.getAuthorities()::contains),
        scope -> Caller.of(caller).limitFor(Set.of(scope)));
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
    return Set.of(TenantId.class, Access.class, Identity.class)
        .contains(parameter.getParameterType());
  }

  @Override
  public Object resolveArgument(
      MethodParameter parameter,
      @Nullable ModelAndViewContainer container,
      NativeWebRequest request,
      @Nullable WebDataBinderFactory binders) {
    Identity identity =
        (Identity) requireNonNull(request.getAttribute(IDENTITY, NativeWebRequest.SCOPE_REQUEST));
    if (parameter.getParameterType() != TenantId.class) {
      return parameter.getParameterType() == Identity.class ? identity : identity.access();
    }
    if (!identity.limit().equals(IndexLimit.ALL)) {
      throw ErrorCode.FORBIDDEN.error(
          "This route is about all indexes, and the token is limited to %s.",
          identity.limit().names());
    }
    return identity.tenant();
  }
}
