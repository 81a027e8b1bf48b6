package org.siglake.audit;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.siglake.audit.AuditRecord.Status;
import org.siglake.platform.Latencies;

/** How long queries took, and how they ended. Thread-safe. */
final class QueryDurations {
  private final Map<Kind, Timer> timers = new HashMap<>();

  private record Kind(String priority, Status status) {}

  QueryDurations(MeterRegistry registry) {
    for (String priority : List.of("interactive", "batch")) {
      for (Status status : Status.values()) {
        timers.put(
            new Kind(priority, status),
            Latencies.histogram(
                registry,
                "siglake.query.duration",
                "priority",
                priority,
                "status",
                status.toString()));
      }
    }
  }

  void record(AuditRecord query) {
    requireNonNull(timers.get(new Kind(query.priority(), query.status()))).record(query.duration());
  }
}
