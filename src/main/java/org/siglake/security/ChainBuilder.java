package org.siglake.security;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.http.ErrorAnswers;
import org.siglake.http.ErrorFormat;
import org.siglake.http.HttpPorts;
import org.siglake.http.Port;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.core.Ordered;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.oauth2.server.resource.web.authentication.BearerTokenAuthenticationFilter;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.access.intercept.AuthorizationFilter;
import org.springframework.security.web.context.SecurityContextHolderFilter;
import org.springframework.security.web.servlet.util.matcher.PathPatternRequestMatcher;
import org.springframework.security.web.util.matcher.OrRequestMatcher;
import org.springframework.security.web.util.matcher.RequestMatcher;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.NoHandlerFoundException;

/**
 * Builds the security chain of one protocol on its ports. The chain takes the requests for the
 * paths that it states, and the first statement that fits decides. Each bean method gets its own.
 */
@Component
@ConditionalOnWebApplication
@org.springframework.context.annotation.Scope(BeanDefinition.SCOPE_PROTOTYPE)
public final class ChainBuilder {
  /** Any one of the scopes allows it. With none, it needs no token. */
  private record Route(RequestMatcher requests, Set<Scope> scopes) {}

  /** Before any chain whose bean method asks to come late. */
  private record Chain(RequestMatcher requests, List<Filter> filters)
      implements SecurityFilterChain, Ordered {
    @Override
    public boolean matches(HttpServletRequest request) {
      return requests.matches(request);
    }

    @Override
    public List<Filter> getFilters() {
      return filters;
    }

    @Override
    public int getOrder() {
      return 0;
    }
  }

  private final HttpSecurity http;
  private final HttpPorts openPorts;
  private final HandlerExceptionResolver failures;

  /** Absent in a compactor, none of whose routes needs a token. */
  private final Optional<Authorizer> authorizer;

  private final Optional<BrowserGuard> browsers;
  private final List<Route> routes = new ArrayList<>();
  private final List<RequestMatcher> claimed = new ArrayList<>();
  private final Map<String, String> headers = new HashMap<>();
  private List<Port> ports = List.of();
  private ErrorFormat errors = ErrorAnswers.STANDARD;

  ChainBuilder(
      HttpSecurity http,
      HttpPorts openPorts,
      @Qualifier("handlerExceptionResolver") HandlerExceptionResolver failures,
      Optional<Authorizer> authorizer,
      Optional<BrowserGuard> browsers) {
    this.http = http;
    this.openPorts = openPorts;
    this.failures = failures;
    this.authorizer = authorizer;
    this.browsers = browsers;
  }

  public ChainBuilder on(Port... served) {
    ports = List.of(served);
    return this;
  }

  public ChainBuilder allow(Scope scope, String... paths) {
    return route(Set.of(scope), null, paths);
  }

  public ChainBuilder allow(Scope scope, HttpMethod method, String... paths) {
    return route(Set.of(scope), method, paths);
  }

  /** For what the query scope may read, and the admin scope may read and change. */
  public ChainBuilder allowManaging(String... paths) {
    Set<Scope> readers = Set.of(Scope.QUERY, Scope.ADMIN);
    return route(readers, HttpMethod.GET, paths)
        .route(readers, HttpMethod.HEAD, paths)
        .allow(Scope.ADMIN, paths);
  }

  /** For answers that are the same for everybody, and hold nothing of any tenant. */
  public ChainBuilder allowEverybody(String... paths) {
    return route(Set.of(), null, paths);
  }

  /** Says in this protocol's words that there is no such route, unless one is allowed. */
  public ChainBuilder claim(String path) {
    claimed.add(PathPatternRequestMatcher.pathPattern(path));
    return this;
  }

  public ChainBuilder errors(ErrorFormat format) {
    errors = format;
    return this;
  }

  /** Gives every answer a header, a refusal too. */
  public ChainBuilder header(String name, String value) {
    headers.put(name, value);
    return this;
  }

  public SecurityFilterChain build() {
    // Spring answers OPTIONS itself, and allows no other origin.
    routes.add(0, new Route(request -> HttpMethod.OPTIONS.matches(request.getMethod()), Set.of()));
    RequestMatcher paths = new OrRequestMatcher(claimed);
    return build(
        request ->
            ports.stream().anyMatch(port -> openPorts.isPortOf(port, request))
                && paths.matches(request));
  }

  SecurityFilterChain build(RequestMatcher requests) {
    // No cookie proves anything, so there is no session to keep, end or forge a request in.
    http.sessionManagement(state -> state.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
        .csrf(AbstractHttpConfigurer::disable)
        .logout(AbstractHttpConfigurer::disable)
        .anonymous(AbstractHttpConfigurer::disable)
        .servletApi(AbstractHttpConfigurer::disable)
        .headers(AbstractHttpConfigurer::disable)
        .addFilterAfter(this::enter, SecurityContextHolderFilter.class)
        .exceptionHandling(
            refusals ->
                refusals
                    .authenticationEntryPoint(this::unauthenticated)
                    .accessDeniedHandler(this::denied))
        .authorizeHttpRequests(
            rules -> {
              for (Route route : routes) {
                String[] scopes =
                    route.scopes().stream().map(Scope::getAuthority).toArray(String[]::new);
                if (scopes.length == 0) {
                  rules.requestMatchers(route.requests()).permitAll();
                } else {
                  rules.requestMatchers(route.requests()).hasAnyAuthority(scopes);
                }
              }
              rules.anyRequest().denyAll();
            });
    if (routes.stream().anyMatch(route -> !route.scopes().isEmpty())) {
      http.addFilter(tokenFilter())
          .addFilterAfter(new TenantFilter(authorizer.orElseThrow()), AuthorizationFilter.class);
    }
    return new Chain(requests, http.build().getFilters());
  }

  private ChainBuilder route(Set<Scope> scopes, @Nullable HttpMethod method, String... paths) {
    for (String path : paths) {
      RequestMatcher requests = PathPatternRequestMatcher.pathPattern(method, path);
      routes.add(new Route(requests, scopes));
      claimed.add(requests);
    }
    return this;
  }

  /** Not by {@code oauth2ResourceServer}, which would add a route that needs no token. */
  private Filter tokenFilter() {
    AuthenticationManager manager = authorizer.orElseThrow()::authenticate;
    BearerTokenAuthenticationFilter filter =
        new BearerTokenAuthenticationFilter(
            manager,
            request ->
                RequestIdentity.scopes(request).isEmpty()
                    ? null
                    : new Credentials(request.getHeader(HttpHeaders.AUTHORIZATION)));
    filter.setAuthenticationEntryPoint(this::unauthenticated);
    return filter;
  }

  /** The first filter: it finds the route, and words what any later one refuses. */
  private void enter(ServletRequest in, ServletResponse out, FilterChain rest)
      throws IOException, ServletException {
    HttpServletRequest request = (HttpServletRequest) in;
    HttpServletResponse response = (HttpServletResponse) out;
    headers.forEach(response::setHeader);
    ErrorAnswers.use(errors, request);
    Set<Scope> scopes =
        routes.stream()
            .filter(route -> route.requests().matches(request))
            .findFirst()
            .map(Route::scopes)
            .orElse(Set.of());
    RequestIdentity.setScopes(request, scopes);
    try {
      if (!scopes.isEmpty()) {
        browsers.orElseThrow().check(request, scopes);
      }
      rest.doFilter(request, response);
    } catch (SiglakeException refusal) {
      failures.resolveException(request, response, null, refusal);
    }
  }

  private void unauthenticated(
      HttpServletRequest request, HttpServletResponse response, AuthenticationException cause) {
    SiglakeException refusal =
        authorizer
            .orElseThrow()
            .unknownCaller(
                request.getHeader(HttpHeaders.AUTHORIZATION), RequestIdentity.scopes(request));
    failures.resolveException(request, response, null, refusal);
  }

  private void denied(
      HttpServletRequest request, HttpServletResponse response, AccessDeniedException cause) {
    Set<Scope> scopes = RequestIdentity.scopes(request);
    Exception refusal =
        scopes.isEmpty()
            ? new NoHandlerFoundException(
                request.getMethod(), request.getRequestURI(), HttpHeaders.EMPTY)
            : Authorizer.lacking(TenantFilter.caller(), scopes);
    failures.resolveException(request, response, null, refusal);
  }
}
