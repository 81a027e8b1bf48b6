package org.siglake.probes;

import org.siglake.http.Port;
import org.siglake.http.ServedOn;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusOutputFormat;
import org.springframework.boot.micrometer.metrics.autoconfigure.export.prometheus.PrometheusScrapeEndpoint;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;

/** Actuator's scrape, at the address where Prometheus looks by default. */
@ConditionalOnWebApplication
@ServedOn(Port.METRICS)
record MetricsController(PrometheusScrapeEndpoint prometheus) {
  private static final PrometheusOutputFormat TEXT = PrometheusOutputFormat.CONTENT_TYPE_004;

  @GetMapping("/metrics")
  ResponseEntity<byte[]> scrape() {
    return ResponseEntity.ok()
        .contentType(MediaType.asMediaType(TEXT.getProducedMimeType()))
        .body(prometheus.scrape(TEXT, null).getBody());
  }
}
