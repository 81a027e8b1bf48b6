package org.siglake.table;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.siglake.platform.Background;
import org.siglake.platform.Roles;
import org.siglake.wal.Lane;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/**
 * Counts what all tables hold, from their snapshots' summaries. A count takes one catalog
 * statement, and the metadata file of each table that has changed. Thread-safe.
 */
@Component
@Profile(Roles.COMPACTOR)
@ConditionalOnWebApplication
final class WarehouseMetrics implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WarehouseMetrics.class);
  private static final Duration CYCLE = Duration.ofMinutes(1);

  private final Tables tables;
  private final TableVersions versions;
  private final Map<Lane, Counted> sizes = new ConcurrentHashMap<>();
  private final Background background = new Background("warehouse-metrics");
  private volatile boolean closed;

  private record Counted(String metadataLocation, TableSize size) {}

  WarehouseMetrics(Tables tables, TableVersions versions, MeterRegistry registry) {
    this.tables = tables;
    this.versions = versions;
    Gauge.builder("siglake.warehouse.tables", sizes::size).register(registry);
    Gauge.builder("siglake.warehouse.files", () -> each(TableSize::files).sum()).register(registry);
    Gauge.builder("siglake.warehouse.bytes", () -> each(TableSize::bytes).sum()).register(registry);
    Gauge.builder("siglake.warehouse.rows", () -> each(TableSize::rows).sum()).register(registry);
    Gauge.builder(
            "siglake.warehouse.most.table.files", () -> each(TableSize::files).max().orElse(0))
        .register(registry);
    background.every(CYCLE, this::count).submit(this::count);
  }

  private LongStream each(ToLongFunction<TableSize> measure) {
    return sizes.values().stream().map(Counted::size).mapToLong(measure);
  }

  private void count() {
    Map<Lane, String> current = versions.all();
    sizes.keySet().retainAll(current.keySet());
    current.forEach(
        (name, location) -> {
          Counted known = sizes.get(name);
          if (!closed && (known == null || !known.metadataLocation().equals(location))) {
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

  @Override
  public void close() {
    closed = true;
    background.close();
  }
}
