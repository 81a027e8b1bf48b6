package org.siglake.elastic;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import org.siglake.http.HttpPorts;
import org.siglake.http.Port;
import org.siglake.platform.Roles;
import org.siglake.security.ChainBuilder;
import org.siglake.security.Scope;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.filter.UrlHandlerFilter;
import tools.jackson.databind.json.JsonMapper;

/** Which requests are Elasticsearch's, and the manners that its clients expect of the answers. */
@Configuration(proxyBeanMethods = false)
@Profile(Roles.INGEST)
class ElasticSecurity {
  private static final String OPERATION = "/{operation:_.*}/**";
  private static final String INDEX = "/{index}";
  private static final String TYPE = ElasticPaths.INDEX + "/{type}";

  /** The paths with a word that shows whose they are. */
  private static final String[] MARKED = {
    ElasticPaths.PREFIX + "/**", OPERATION, INDEX + OPERATION, TYPE + OPERATION
  };

  /** After the other protocols, since the first word of any of their paths could name an index. */
  @Bean
  @Order(Ordered.LOWEST_PRECEDENCE - 1)
  SecurityFilterChain elasticChain(ChainBuilder chain, JsonMapper json) {
    return chain
        .on(Port.INGEST)
        .allow(Scope.INGEST, MARKED)
        .allow(Scope.INGEST, "/")
        .allow(Scope.INGEST, HttpMethod.HEAD, INDEX)
        .allow(Scope.INGEST, HttpMethod.POST, TYPE)
        .allow(Scope.INGEST, HttpMethod.PUT, TYPE)
        .claim(INDEX)
        .errors(new ElasticErrors(json))
        // Elastic's clients refuse an answer without it.
        .header("X-Elastic-Product", "Elasticsearch")
        // With the type settled, Spring does not hold the answer to the request's Accept.
        .header(HttpHeaders.CONTENT_TYPE, MediaType.APPLICATION_JSON_VALUE)
        .build();
  }

  /** Before any chain is chosen, so that the chain and the controller see the same path. */
  @Bean
  FilterRegistrationBean<Filter> elasticTrailingSlashes(HttpPorts ports) {
    Filter trim =
        UrlHandlerFilter.trailingSlashHandler(MARKED)
            .wrapRequest()
            .trailingSlashHandler(INDEX, TYPE)
            .wrapRequest()
            .build();
    FilterRegistrationBean<Filter> filter =
        new FilterRegistrationBean<>(
            (request, response, rest) -> {
              if (ports.isPortOf(Port.INGEST, (HttpServletRequest) request)) {
                trim.doFilter(request, response, rest);
              } else {
                rest.doFilter(request, response);
              }
            });
    filter.setOrder(0);
    return filter;
  }
}
