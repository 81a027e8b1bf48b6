package org.siglake.probes;

import java.util.List;
import java.util.stream.Stream;
import org.siglake.errors.SiglakeException;
import org.siglake.http.HttpPorts;
import org.siglake.http.Port;
import org.siglake.platform.Readiness;
import org.siglake.security.ChainBuilder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.web.SecurityFilterChain;

/** Tells Actuator what the roles cannot do without, and opens the probes and the metrics. */
@Configuration(proxyBeanMethods = false)
class ProbeConfiguration {
  @Bean
  HealthIndicator storageHealthIndicator(List<Readiness> needs) {
    return () -> health(needs.stream().filter(need -> !need.isForIngest()));
  }

  /** A process that can take rows stays in service without its catalog. */
  @Bean
  HealthIndicator processHealthIndicator(List<Readiness> needs, HttpPorts ports) {
    return () -> {
      boolean ingests = ports.number(Port.INGEST).isPresent();
      return health(needs.stream().filter(need -> need.isForIngest() == ingests));
    };
  }

  @Bean
  @ConditionalOnWebApplication
  SecurityFilterChain probeChain(ChainBuilder chain) {
    return chain.on(Port.values()).allowEverybody("/healthz", "/readyz").build();
  }

  /** Actuator knows nothing of ports, so this alone keeps it off the others. */
  @Bean
  @ConditionalOnWebApplication
  SecurityFilterChain actuatorChain(ChainBuilder chain) {
    return chain
        .on(Port.METRICS)
        .allowEverybody("/metrics", "/actuator/prometheus")
        .allowEverybody("/actuator/health/liveness", "/actuator/health/readiness")
        .build();
  }

  private static Health health(Stream<Readiness> needs) {
    try {
      needs.forEach(Readiness::require);
      return Health.up().build();
    } catch (SiglakeException amiss) {
      return Health.status(new Status(Status.DOWN.getCode(), amiss.getMessage())).build();
    }
  }
}
