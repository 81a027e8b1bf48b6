package org.siglake.table;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.siglake.mapping.TableId;
import org.siglake.platform.Shutdown;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Counts what all tables hold, from their snapshots' summaries. A count takes one catalog
 * statement, and the metadata file of each table that has changed. Thread-safe.
 */
final class WarehouseMetrics {
  private static final Logger LOG = LoggerFactory.getLogger(WarehouseMetrics.class);

  private final Tables tables;
  private final Map<TableId, Counted> sizes = new ConcurrentHashMap<>();
  private final Shutdown shutdown;

  private record Counted(String metadataLocation, TableSize size) {}

  WarehouseMetrics(Tables tables, Shutdown shutdown, MeterRegistry registry) {
    this.shutdown = shutdown;
    this.tables = tables;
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
    Map<TableId, String> current = tables.versions();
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

  private void measure(TableId name) {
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
