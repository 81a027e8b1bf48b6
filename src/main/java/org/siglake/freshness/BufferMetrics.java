package org.siglake.freshness;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.concurrent.atomic.AtomicLong;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;

/** What queries have made of the WAL. Each table of a query counts for itself. Thread-safe. */
@RoleComponent(Roles.QUERY)
final class BufferMetrics {
  final AtomicLong rows = new AtomicLong();
  final Counter used;
  final Counter excludedSegments;
  final Counter refusedForBytes;
  final Counter refusedForSegments;

  BufferMetrics(MeterRegistry registry) {
    registry.gauge("siglake.query.wal.buffer.rows", rows);
    used = registry.counter("siglake.query.wal.buffer.used");
    excludedSegments = registry.counter("siglake.query.wal.buffer.segments.excluded");
    refusedForBytes = registry.counter("siglake.query.wal.buffer.refused.bytes");
    refusedForSegments = registry.counter("siglake.query.wal.buffer.refused.segment.cap");
  }
}
