package org.siglake.probes;

import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@ServedOn(Port.METRICS)
final class MetricsController {
  private static final MediaType PROMETHEUS_TEXT =
      MediaType.parseMediaType("text/plain;version=0.0.4;charset=utf-8");

  private final PrometheusMeterRegistry registry;

  MetricsController(PrometheusMeterRegistry registry) {
    this.registry = registry;
  }

  @GetMapping({"/actuator/prometheus", "/metrics"})
  ResponseEntity<String> scrape() {
    return ResponseEntity.ok().contentType(PROMETHEUS_TEXT).body(registry.scrape());
  }
}
