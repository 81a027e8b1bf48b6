package org.siglake.probes;

import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.siglake.tenancy.ChainBuilder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@ConditionalOnWebApplication
@ServedOn(Port.METRICS)
final class MetricsController {
  private static final MediaType PROMETHEUS_TEXT =
      MediaType.parseMediaType("text/plain;version=0.0.4;charset=utf-8");

  private final PrometheusMeterRegistry registry;

  @Bean
  static SecurityFilterChain metricsChain(ChainBuilder chain) {
    return chain.on(Port.METRICS).allowEverybody("/actuator/prometheus", "/metrics").build();
  }

  MetricsController(PrometheusMeterRegistry registry) {
    this.registry = registry;
  }

  @GetMapping({"/actuator/prometheus", "/metrics"})
  ResponseEntity<String> scrape() {
    return ResponseEntity.ok().contentType(PROMETHEUS_TEXT).body(registry.scrape());
  }
}
