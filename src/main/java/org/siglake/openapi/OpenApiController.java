package org.siglake.openapi;

import io.swagger.v3.oas.annotations.Hidden;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Locale;
import org.siglake.http.HttpPorts;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.security.ChainBuilder;
import org.siglake.security.Scope;
import org.springdoc.webmvc.api.MultipleOpenApiWebMvcResource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.http.MediaType;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.GetMapping;

/** Serves, on each port, the description of that port alone. */
@Lazy
@Hidden
@ServedOn({Port.INGEST, Port.QUERY})
record OpenApiController(MultipleOpenApiWebMvcResource descriptions, HttpPorts ports) {
  private static final String PATH = "/v3/api-docs";

  @Bean
  static SecurityFilterChain ingestDescriptionChain(ChainBuilder chain) {
    return chain.on(Port.INGEST).allow(Scope.INGEST, PATH).build();
  }

  @Bean
  static SecurityFilterChain queryDescriptionChain(ChainBuilder chain) {
    return chain.on(Port.QUERY).allowManaging(PATH).build();
  }

  @GetMapping(path = PATH, produces = MediaType.APPLICATION_JSON_VALUE)
  byte[] describe(HttpServletRequest request) throws IOException {
    Port port = ports.isPortOf(Port.INGEST, request) ? Port.INGEST : Port.QUERY;
    return descriptions.openapiJson(request, PATH, port.name(), Locale.ROOT);
  }
}
