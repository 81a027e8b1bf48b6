package org.siglake.retention.usage;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.siglake.mapping.TableId;
import org.siglake.retention.cleanup.DroppedTables.Dropped;
import org.siglake.storage.warehouse.RecordStore;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.table.TableState;

/** Tells what each file of a warehouse is for, given its tables. Not thread-safe. */
final class WarehouseParts {
  private static final int TABLE_DEPTH = 2;
  private static final Map<String, Part> RECORD_FOLDERS =
      Map.of("jobs-v1", Part.JOB_RESULTS, "reserve", Part.RESERVE);

  private final Map<WarehouseKey, LiveTable> live = new HashMap<>();
  private final Map<WarehouseKey, TableId> deleted = new HashMap<>();

  private record LiveTable(TableId name, Set<String> currentFiles) {}

  void addLive(TableState table, List<DataFile> files) {
    Set<String> names =
        files.stream()
            .map(file -> Warehouse.fileKey(file.location()).name())
            .collect(Collectors.toSet());
    live.put(table.folder(), new LiveTable(table.tableId(), names));
  }

  void addDeleted(Dropped table) {
    deleted.put(table.folder(), table.name());
  }

  Share of(WarehouseKey file) {
    List<String> names = file.names();
    if (names.size() > TABLE_DEPTH) {
      WarehouseKey folder = new WarehouseKey(names.subList(0, TABLE_DEPTH));
      if (deleted.containsKey(folder)) {
        return new Share(Part.DELETED_INDEXES, deleted.get(folder));
      }
      LiveTable table = live.get(folder);
      if (table != null) {
        return new Share(within(table, names.get(TABLE_DEPTH), file.name()), table.name());
      }
    }
    boolean ours = names.size() > 1 && names.get(0).equals(RecordStore.ROOT.name());
    return Share.of(ours ? RECORD_FOLDERS.getOrDefault(names.get(1), Part.RECORDS) : Part.OTHER);
  }

  private static Part within(LiveTable table, String folder, String file) {
    return switch (folder) {
      case "data" -> table.currentFiles().contains(file) ? Part.LIVE_DATA : Part.AWAITING_CLEANUP;
      case "metadata" -> Part.METADATA;
      default -> Part.OTHER;
    };
  }
}
