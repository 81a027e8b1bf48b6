package org.siglake.table.files;

import com.google.common.collect.Sets;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.siglake.mapping.TableId;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Takes out of this process's caches the files that their tables no longer have, as they may hold
 * rows that have been erased. It needs no query or commit of this process to learn of that.
 * Thread-safe.
 */
@Component
public final class CacheSweep {
  private static final Logger LOG = LoggerFactory.getLogger(CacheSweep.class);

  private final Tables tables;
  private final TableFiles files;

  /** By folder, the cached files that were current in a version of the table. */
  private Map<WarehouseKey, Checked> checked = Map.of();

  private record Checked(TableId name, String metadataLocation, Set<WarehouseKey> cached) {}

  CacheSweep(Tables tables, TableFiles files) {
    this.tables = tables;
    this.files = files;
  }

  public synchronized void run() {
    // Before the tables are loaded, so that no file is newer than the state that judges it.
    Map<WarehouseKey, Set<WarehouseKey>> cached =
        files.cached().stream()
            .collect(Collectors.groupingBy(file -> file.parent().parent(), Collectors.toSet()));
    Map<TableId, String> current = cached.isEmpty() ? Map.of() : tables.versions();
    Map<WarehouseKey, Checked> clean = new HashMap<>();
    cached.forEach(
        (folder, held) -> {
          Checked last = checked.get(folder);
          if (last != null
              && last.metadataLocation().equals(current.get(last.name()))
              && last.cached().containsAll(held)) {
            clean.put(folder, last);
          } else {
            sweep(folder, held, current).ifPresent(done -> clean.put(folder, done));
          }
        });
    checked = clean;
  }

  private Optional<Checked> sweep(
      WarehouseKey folder, Set<WarehouseKey> held, Map<TableId, String> current) {
    try {
      Optional<TableState> table =
          current.entrySet().stream()
              .filter(entry -> entry.getValue().contains("/" + folder + "/"))
              .findAny()
              .flatMap(entry -> tables.load(entry.getKey()));
      Set<WarehouseKey> live = table.map(files::keys).orElse(Set.of());
      files.evict(Sets.difference(held, live).immutableCopy());
      return table.map(
          found ->
              new Checked(
                  found.tableId(),
                  found.metadataLocation(),
                  Sets.intersection(held, live).immutableCopy()));
    } catch (RuntimeException e) {
      LOG.debug("Cannot tell which cached files of {} are stale", folder, e);
      return Optional.empty();
    }
  }
}
