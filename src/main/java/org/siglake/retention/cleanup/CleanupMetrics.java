package org.siglake.retention.cleanup;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.stereotype.Component;

/** What clean-up has taken away. */
@Component
final class CleanupMetrics {
  final Counter snapshots;
  final Counter files;
  final Counter orphans;
  final Counter segments;

  CleanupMetrics(MeterRegistry registry) {
    snapshots = registry.counter("siglake.cleanup.expired.snapshots");
    files = registry.counter("siglake.cleanup.deleted.files");
    orphans = registry.counter("siglake.cleanup.deleted.orphans");
    segments = registry.counter("siglake.cleanup.deleted.segments");
  }
}
