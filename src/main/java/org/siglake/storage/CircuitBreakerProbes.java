package org.siglake.storage;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.siglake.platform.Background;
import org.siglake.platform.Readiness;

/** Keeps an eye on Postgres and S3, for the roles that cannot work without them. Thread-safe. */
final class CircuitBreakerProbes implements Readiness, AutoCloseable {
  private static final Duration ROUTINE = Duration.ofSeconds(5);
  private static final Duration IN_DOUBT = Duration.ofMillis(250);

  private final List<CircuitBreaker> services;
  private final List<Background> threads = new ArrayList<>();

  CircuitBreakerProbes(List<CircuitBreaker> services, MeterRegistry metrics) {
    this.services = services;
    for (CircuitBreaker service : services) {
      Gauge.builder("siglake.storage.up", service, watched -> watched.isUp() ? 1 : 0)
          // Not "service", which the Prometheus Operator sets on every target.
          .tag("storage", service.name())
          .register(metrics);
      threads.add(
          new Background(service.name() + "-watch")
              .every(ROUTINE, service::probe)
              .every(IN_DOUBT, service::probeIfInDoubt));
    }
  }

  @Override
  public void require() {
    services.forEach(CircuitBreaker::refuseIfDown);
  }

  @Override
  public void close() {
    threads.forEach(Background::close);
  }
}
