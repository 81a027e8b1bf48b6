package org.siglake.tenancy;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.siglake.http.HttpPorts;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.model.TenantId;
import org.siglake.platform.Roles;
import org.springdoc.core.utils.SpringDocUtils;
import org.springframework.context.annotation.Profile;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Takes every route through the {@link Authorizer}, and fills the {@link TenantId} or {@link
 * Identity} parameter of each controller method. A refusal is an exception of the route, and so
 * comes in the error format of its protocol, which a servlet filter would not know.
 */
@Component
@Profile({Roles.INGEST, Roles.QUERY})
final class HttpAdmission
    implements HandlerInterceptor, HandlerMethodArgumentResolver, WebMvcConfigurer {
  static {
    // No caller gives these parameters, so the description of the API must not list them.
    SpringDocUtils.getConfig().addRequestWrapperToIgnore(TenantId.class, Identity.class);
  }

  private final Authorizer authorizer;
  private final HttpPorts ports;
  private final BrowserGuard browsers;

  HttpAdmission(Authorizer authorizer, HttpPorts ports, BrowserGuard browsers) {
    this.authorizer = authorizer;
    this.ports = ports;
    this.browsers = browsers;
  }

  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry.addInterceptor(this);
  }

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    // Spring answers OPTIONS itself, and allows no other origin.
    if (!isOperational(handler)
        && !isForEverybody(handler)
        && !request.getMethod().equals("OPTIONS")) {
      Set<Scope> scopes = scopes(request, handler);
      browsers.check(request, scopes);
      String authorization = request.getHeader(HttpHeaders.AUTHORIZATION);
      RequestIdentity.set(
          request,
          authorizer.admit(
              authorization,
              Collections.list(request.getHeaders(Authorizer.SCOPE_HEADER)),
              scopes));
    }
    return true;
  }

  private static boolean isForEverybody(Object handler) {
    return handler instanceof HandlerMethod route
        && route.getBeanType().isAnnotationPresent(NeedsNoToken.class);
  }

  /** The probes and the metrics, which need no credentials: whatever the metrics port serves. */
  private static boolean isOperational(Object handler) {
    ServedOn servedOn =
        handler instanceof HandlerMethod route
            ? route.getBeanType().getAnnotation(ServedOn.class)
            : null;
    return servedOn != null && List.of(servedOn.value()).contains(Port.METRICS);
  }

  private Set<Scope> scopes(HttpServletRequest request, Object handler) {
    if (handler instanceof HandlerMethod route
        && route.getBeanType().isAnnotationPresent(ReadsRows.class)) {
      return Set.of(Scope.QUERY);
    }
    if (ports.isPortOf(Port.INGEST, request)) {
      return Set.of(Scope.INGEST);
    }
    boolean adminOnly =
        handler instanceof HandlerMethod route
            && route.getBeanType().isAnnotationPresent(AdminOnly.class);
    return !adminOnly && Set.of("GET", "HEAD").contains(request.getMethod())
        ? Set.of(Scope.QUERY, Scope.ADMIN)
        : Set.of(Scope.ADMIN);
  }

  @Override
  public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
    resolvers.add(this);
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
        RequestIdentity.of(requireNonNull(request.getNativeRequest(HttpServletRequest.class)))
            .orElseThrow();
    return parameter.getParameterType() == Identity.class ? identity : identity.tenant();
  }
}
