package org.siglake.retention.usage;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.TableId;
import org.siglake.tenancy.TenantId;

/** Adds files up by place, and those of one tenant by table too. Not thread-safe. */
final class Ledger {
  private final TenantId caller;
  private final Map<IndexId, Map<Part, Long>> tables = new HashMap<>();
  private final Map<Part, Long> place = new EnumMap<>(Part.class);

  Ledger(TenantId caller) {
    this.caller = caller;
  }

  void add(Share share, long bytes) {
    place.merge(share.part(), bytes, Long::sum);
    TableId table = share.table();
    if (table != null && table.tenant().equals(caller) && bytes > 0) {
      tables
          .computeIfAbsent(table.index(), index -> new EnumMap<>(Part.class))
          .merge(share.part(), bytes, Long::sum);
    }
  }

  /** Sums up the files that were added since the last place. */
  StorageReport.Place endPlace(String location) {
    Map<Part, Long> parts = new EnumMap<>(Part.class);
    for (Part part : Part.values()) {
      parts.put(part, place.getOrDefault(part, 0L));
    }
    place.clear();
    return new StorageReport.Place(location, sum(parts), parts);
  }

  List<StorageReport.Table> tables() {
    return tables.entrySet().stream()
        .map(
            table ->
                new StorageReport.Table(table.getKey(), sum(table.getValue()), table.getValue()))
        .sorted(
            Comparator.comparingLong(StorageReport.Table::bytes)
                .reversed()
                .thenComparing(StorageReport.Table::indexId))
        .toList();
  }

  private static long sum(Map<Part, Long> parts) {
    return parts.values().stream().mapToLong(Long::longValue).sum();
  }
}
