package org.siglake.compaction.merge;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.siglake.compaction.CompactionSettings;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.TableId;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.tenancy.TenantId;

/** What automatic promotion has done to each table. Not thread-safe. */
@RoleComponent(Roles.COMPACTOR)
final class PromotionMetrics {
  private static final String PASSES = "siglake.compactor.auto.promote.passes";

  private final MeterRegistry registry;
  private final MultiGauge candidates;
  private final MultiGauge columns;
  private final Map<TableId, Latest> tables = new HashMap<>();
  private boolean changed;

  /** A pass that took no sample has no count of candidates. */
  private record Latest(OptionalInt candidates, int columns) {}

  PromotionMetrics(MeterRegistry registry, CompactionSettings settings) {
    this.registry = registry;
    this.candidates =
        MultiGauge.builder("siglake.compactor.auto.promote.candidates").register(registry);
    this.columns = MultiGauge.builder("siglake.compactor.promoted.columns").register(registry);
    Gauge.builder("siglake.compactor.auto.promote.max.columns", settings::autoPromoteMaxColumns)
        .register(registry);
    TableId events = new TableId(TenantId.DEFAULT, IndexId.EVENTS);
    show(events, new Latest(OptionalInt.of(0), 0));
    registerGauges();
  }

  void record(TableId table, Promoter.Outcome outcome, OptionalInt candidates, int columns) {
    show(table, new Latest(candidates, columns));
    passes(table, outcome).increment();
  }

  void noteColumns(TableId table, int columns) {
    Latest known = tables.get(table);
    show(table, new Latest(known == null ? OptionalInt.empty() : known.candidates(), columns));
  }

  void publish(Set<TableId> present) {
    for (TableId table : List.copyOf(tables.keySet())) {
      if (!present.contains(table) && !table.index().isBuiltIn()) {
        tables.remove(table);
        Stream.of(Promoter.Outcome.values())
            .forEach(outcome -> registry.remove(passes(table, outcome)));
        changed = true;
      }
    }
    if (changed) {
      registerGauges();
      changed = false;
    }
  }

  private void show(TableId table, Latest latest) {
    Stream.of(Promoter.Outcome.values()).forEach(outcome -> passes(table, outcome));
    changed |= !latest.equals(tables.put(table, latest));
  }

  private void registerGauges() {
    List<MultiGauge.Row<?>> candidateRows = new ArrayList<>();
    List<MultiGauge.Row<?>> columnRows = new ArrayList<>();
    tables.forEach(
        (table, latest) -> {
          latest
              .candidates()
              .ifPresent(count -> candidateRows.add(MultiGauge.Row.of(tags(table), count)));
          columnRows.add(MultiGauge.Row.of(tags(table), latest.columns()));
        });
    candidates.register(candidateRows, true);
    columns.register(columnRows, true);
  }

  private Counter passes(TableId table, Promoter.Outcome outcome) {
    return registry.counter(
        PASSES, tags(table).and("outcome", outcome.name().toLowerCase(Locale.ROOT)));
  }

  private static Tags tags(TableId table) {
    return Tags.of("tenant", table.tenant().value(), "table", table.index().value());
  }
}
