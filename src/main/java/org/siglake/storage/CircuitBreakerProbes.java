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

  private final List<CircuitBreaker> breakers;
  private final List<Background> threads = new ArrayList<>();

  CircuitBreakerProbes(List<CircuitBreaker> breakers, MeterRegistry metrics) {
    this.breakers = breakers;
    for (CircuitBreaker breaker : breakers) {
      Gauge.builder("siglake.storage.up", breaker, watched -> watched.isUp() ? 1 : 0)
          // Not "service", which the Prometheus Operator sets on every target.
          .tag("storage", breaker.name())
          .register(metrics);
      threads.add(
          new Background(breaker.name() + "-watch")
              .every(ROUTINE, breaker::probe)
              .every(IN_DOUBT, breaker::probeIfInDoubt));
    }
  }

  @Override
  public void require() {
    breakers.forEach(CircuitBreaker::refuseIfDown);
  }

  @Override
  public void close() {
    threads.forEach(Background::close);
  }
}
