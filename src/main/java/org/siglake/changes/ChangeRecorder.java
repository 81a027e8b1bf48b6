package org.siglake.changes;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.changes.Change.Outcome;
import org.siglake.platform.Roles;
import org.siglake.security.RequestIdentity;
import org.springframework.context.annotation.Profile;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.server.ServerHttpRequest;
import org.springframework.http.server.ServerHttpResponse;
import org.springframework.http.server.ServletServerHttpRequest;
import org.springframework.http.server.ServletServerHttpResponse;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.mvc.method.annotation.ResponseBodyAdvice;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Takes every route that manages something through the {@link ChangeLog}, so that a new route
 * cannot forget to. The record is complete before the caller has the answer. Thread-safe.
 */
@ControllerAdvice
@Profile(Roles.QUERY)
record ChangeRecorder(ChangeLog log, JsonMapper json)
    implements HandlerInterceptor, ResponseBodyAdvice<Object>, WebMvcConfigurer {
  private static final String ENTRY = ChangeLog.Entry.class.getName();
  private static final Set<String> SAFE_METHODS = Set.of("GET", "HEAD", "OPTIONS");

  /** All that is taken from an answer. */
  private static final List<String> ID_KEYS = List.of("index_id", "task_id");

  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry.addInterceptor(this);
  }

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    boolean manages =
        RequestIdentity.needsAdmin(request)
            || (handler instanceof HandlerMethod method
                && method.hasMethodAnnotation(Recorded.class));
    if (manages && !SAFE_METHODS.contains(request.getMethod())) {
      String action = request.getMethod() + " " + request.getRequestURI();
      RequestIdentity.of(request)
          .map(caller -> log.begin(caller, request.getRemoteAddr(), action, pathIds(request)))
          .ifPresent(entry -> request.setAttribute(ENTRY, entry));
    }
    return true;
  }

  private static List<String> pathIds(HttpServletRequest request) {
    return request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE)
            instanceof Map<?, ?> variables
        ? variables.values().stream().map(String::valueOf).toList()
        : List.of();
  }

  @Override
  public boolean supports(
      MethodParameter returnType, Class<? extends HttpMessageConverter<?>> converter) {
    return true;
  }

  @Override
  public @Nullable Object beforeBodyWrite(
      @Nullable Object body,
      MethodParameter returnType,
      MediaType contentType,
      Class<? extends HttpMessageConverter<?>> converter,
      ServerHttpRequest request,
      ServerHttpResponse response) {
    if (request instanceof ServletServerHttpRequest in
        && response instanceof ServletServerHttpResponse out) {
      end(in.getServletRequest(), out.getServletResponse().getStatus(), body);
    }
    return body;
  }

  /** For an answer without a body, which has not been sent yet. */
  @Override
  public void afterCompletion(
      HttpServletRequest request,
      HttpServletResponse response,
      Object handler,
      @Nullable Exception failure) {
    end(
        request,
        failure == null ? response.getStatus() : HttpServletResponse.SC_INTERNAL_SERVER_ERROR,
        null);
  }

  private void end(HttpServletRequest request, int code, @Nullable Object body) {
    if (!(request.getAttribute(ENTRY) instanceof ChangeLog.Entry entry)) {
      return;
    }
    request.removeAttribute(ENTRY);
    HttpStatusCode status = HttpStatusCode.valueOf(code);
    JsonNode answer =
        body instanceof Record || body instanceof Collection<?>
            ? json.valueToTree(body)
            : json.missingNode();
    if (status.is4xxClientError() || answer.path("dry_run").asBoolean(false)) {
      entry.withdraw();
    } else {
      entry.end(
          status.isError() ? Outcome.FAILED : Outcome.SUCCEEDED,
          ID_KEYS.stream().flatMap(key -> ids(answer, key)).toList());
    }
  }

  private static Stream<String> ids(JsonNode answer, String key) {
    return answer.findValues(key).stream().filter(JsonNode::isString).map(JsonNode::asString);
  }
}
