package org.siglake.elastic;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.Failures;
import org.siglake.errors.SiglakeException;
import org.siglake.http.HttpPorts;
import org.siglake.platform.Roles;
import org.springframework.context.annotation.Profile;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;
import org.springframework.web.HttpRequestMethodNotSupportedException;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.NoHandlerFoundException;
import tools.jackson.databind.json.JsonMapper;

/**
 * Answers failures in Elasticsearch's shape. It goes by the path and not by the controller, as an
 * unknown route has none.
 */
@Component
@Profile(Roles.INGEST)
@Order(Ordered.HIGHEST_PRECEDENCE)
final class ElasticFailures implements HandlerExceptionResolver {
  private final HttpPorts ports;
  private final JsonMapper json;

  ElasticFailures(HttpPorts ports, JsonMapper json) {
    this.ports = ports;
    this.json = json;
  }

  @Override
  public @Nullable ModelAndView resolveException(
      HttpServletRequest request,
      HttpServletResponse response,
      @Nullable Object handler,
      Exception e) {
    if (Failures.isPastAnswering(e, response) || !ElasticPaths.cover(request, ports)) {
      return null;
    }
    try {
      answer(explain(e, request), request, response);
      return new ModelAndView();
    } catch (IOException unheard) {
      return null;
    }
  }

  private void answer(
      SiglakeException failure, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    ElasticError error = ElasticError.of(failure);
    byte[] body = json.writeValueAsBytes(error.body());
    response.resetBuffer();
    response.setStatus(error.status());
    Failures.answer(error.status(), failure)
        .build()
        .getHeaders()
        .toSingleValueMap()
        .forEach(response::setHeader);
    if (failure.code() == ErrorCode.UNAVAILABLE && Sender.of(request) == Sender.RSYSLOG) {
      breakOffAfter(body, response);
    }
    response.getOutputStream().write(body);
  }

  /**
   * rsyslog drops its messages on any whole answer, whatever the status, and sends them again only
   * if the transfer fails. So it is promised one byte more than it gets.
   */
  private static void breakOffAfter(byte[] body, HttpServletResponse response) {
    response.setContentLength(body.length + 1);
    response.setHeader(HttpHeaders.CONNECTION, "close");
  }

  private static SiglakeException explain(Exception e, HttpServletRequest request) {
    // Nearly any path fits some route as an index name, so a 405 would mislead.
    if (e instanceof NoHandlerFoundException
        || e instanceof HttpRequestMethodNotSupportedException) {
      return new SiglakeException(
          ErrorCode.NOT_FOUND,
          ("This port has no route %s %s. It takes documents at POST /_bulk and POST /INDEX/_doc;"
                  + " SQL and index management are on the query port.")
              .formatted(request.getMethod(), request.getRequestURI()));
    }
    return Failures.explain(e);
  }
}
