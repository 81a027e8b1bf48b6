package org.siglake.elastic;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.siglake.http.HttpPorts;
import org.siglake.platform.Roles;
import org.springframework.context.annotation.Profile;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;
import org.springframework.web.filter.OncePerRequestFilter;
import org.springframework.web.filter.UrlHandlerFilter;

/** The manners that Elasticsearch's clients expect of every route, known or not. */
@Component
@Profile(Roles.INGEST)
final class ElasticFilter extends OncePerRequestFilter {
  private final UrlHandlerFilter trailingSlash =
      UrlHandlerFilter.trailingSlashHandler("/**").wrapRequest().build();
  private final HttpPorts ports;

  ElasticFilter(HttpPorts ports) {
    this.ports = ports;
  }

  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    return !ElasticPaths.cover(request, ports);
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws ServletException, IOException {
    // Elastic's clients refuse an answer without it.
    response.setHeader("X-Elastic-Product", "Elasticsearch");
    // With the type settled, Spring does not hold the answer to the request's Accept.
    response.setContentType(MediaType.APPLICATION_JSON_VALUE);
    trailingSlash.doFilter(request, response, chain);
  }
}
