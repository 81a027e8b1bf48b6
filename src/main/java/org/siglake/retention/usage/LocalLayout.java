package org.siglake.retention.usage;

import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.siglake.mapping.TableId;
import org.siglake.storage.StorageSettings;
import org.siglake.storage.database.CatalogAddress;
import org.siglake.storage.warehouse.WarehouseAddress;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.tenancy.TenantId;

/**
 * Tells what each file on this machine is for, by the innermost of the configured paths that holds
 * it. Those may be links, and may lie within each other. Immutable.
 */
final class LocalLayout {
  /** The names below a WAL's root are {@code lanes/TENANT/INDEX/STAGE/FILE}. */
  private static final int LANE_DEPTH = 3;

  private static final Map<String, Part> STAGES =
      Map.of(
          "active",
          Part.WAL_ACTIVE,
          "sealed",
          Part.WAL_SEALED,
          "processing",
          Part.WAL_PROCESSING,
          "committed",
          Part.WAL_COMMITTED,
          "damaged",
          Part.WAL_DAMAGED,
          "released",
          Part.WAL_KEYS);

  private static final List<String> SQLITE_SUFFIXES = List.of("", "-wal", "-shm", "-journal");

  private final Path dataDirectory;

  /** By real path, an inner one before the one around it. Each reads the names below its path. */
  private final NavigableMap<Path, Function<List<String>, Share>> areas =
      new TreeMap<>(Comparator.reverseOrder());

  LocalLayout(StorageSettings settings, Path wal, WarehouseParts warehouse) throws IOException {
    dataDirectory = real(settings.dataDirectory());
    areas.put(dataDirectory, names -> Share.of(Part.OTHER));
    add(StorageSettings.spillDirectory(dataDirectory), names -> Share.of(Part.SPILL));
    add(StorageSettings.cacheDirectory(dataDirectory), names -> Share.of(Part.CACHE));
    add(wal, LocalLayout::inWal);
    if (settings.warehouse() instanceof WarehouseAddress.Directory directory) {
      add(directory.path(), names -> warehouse.of(new WarehouseKey(names)));
    }
    if (settings.catalog() instanceof CatalogAddress.Sqlite catalog) {
      for (String suffix : SQLITE_SUFFIXES) {
        add(Path.of(real(catalog.file()) + suffix), names -> Share.of(Part.CATALOG));
      }
    }
  }

  Path dataDirectory() {
    return dataDirectory;
  }

  /** The outermost of the paths that are not in the data directory. */
  List<Path> elsewhere() {
    return areas.descendingKeySet().stream()
        .filter(path -> !path.startsWith(dataDirectory))
        .filter(path -> areas.keySet().stream().filter(path::startsWith).count() == 1)
        .toList();
  }

  Share of(Path file) {
    for (Map.Entry<Path, Function<List<String>, Share>> area : areas.entrySet()) {
      if (file.startsWith(area.getKey())) {
        Path below = area.getKey().relativize(file);
        return area.getValue().apply(Streams.stream(below).map(Path::toString).toList());
      }
    }
    return Share.of(Part.OTHER);
  }

  private void add(Path path, Function<List<String>, Share> reader) throws IOException {
    if (Files.exists(path)) {
      areas.put(real(path), reader);
    }
  }

  private static Share inWal(List<String> names) {
    if (names.size() <= LANE_DEPTH || !names.get(0).equals("lanes")) {
      return Share.of(Part.WAL_OTHER);
    }
    Optional<TableId> table =
        TenantId.ofDirectory(names.get(1))
            .flatMap(tenant -> TableId.tryParse(tenant, names.get(2)));
    return new Share(
        STAGES.getOrDefault(names.get(LANE_DEPTH), Part.WAL_OTHER), table.orElse(null));
  }

  private static Path real(Path path) throws IOException {
    return Files.exists(path) ? path.toRealPath() : path;
  }
}
