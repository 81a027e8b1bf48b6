package org.siglake.table;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.siglake.platform.Shutdown;
import org.siglake.wal.Lane;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Counts what all tables hold, from their snapshots' summaries. A count takes one catalog
 * statement, and the metadata file of each table that has changed. Thread-safe.
 */
final class WarehouseMetrics {
  private static final Logger LOG = LoggerFactory.getLogger(WarehouseMetrics.class);

  private final Tables tables;
  private final TableVersions versions;
  private final Map<Lane, Counted> sizes = new ConcurrentHashMap<>();
  private final Shutdown shutdown;

  private record Counted(String metadataLocation, TableSize size) {}

  WarehouseMetrics(
      Tables tables, TableVersions versions, Shutdown shutdown, MeterRegistry registry) {
    this.shutdown = shutdown;
    this.tables = tables;
    this.versions = versions;
    Gauge.builder("siglake.warehouse.tables", sizes::size).register(registry);
    Gauge.builder("siglake.warehouse.files", () -> each(TableSize::files).sum()).register(registry);
    Gauge.builder("siglake.warehouse.bytes", () -> each(TableSize::bytes).sum()).register(registry);
    Gauge.builder("siglake.warehouse.rows", () -> each(TableSize::rows).sum()).register(registry);
    Gauge.builder(
            "siglake.warehouse.most.table.files", () -> each(TableSize::files).max().orElse(0))
        .register(registry);
  }

  private LongStream each(ToLongFunction<TableSize> measure) {
    return sizes.values().stream().map(Counted::size).mapToLong(measure);
  }

  void count() {
    Map<Lane, String> current = versions.all();
    sizes.keySet().retainAll(current.keySet());
    current.forEach(
        (name, location) -> {
          Counted known = sizes.get(name);
          if (!shutdown.hasBegun()
              && (known == null || !known.metadataLocation().equals(location))) {
            measure(name);
          }
        });
  }

  private void measure(Lane name) {
    try {
      tables
          .load(name)
          .ifPresent(
              table -> sizes.put(name, new Counted(table.metadataLocation(), TableSize.of(table))));
    } catch (RuntimeException e) {
      LOG.debug("Keeping the last count of {}", name, e);
    }
  }
}
