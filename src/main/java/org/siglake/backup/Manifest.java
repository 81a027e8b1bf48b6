package org.siglake.backup;

import com.google.common.base.Splitter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.siglake.storage.warehouse.WarehouseKey;

/**
 * What one backup consists of. It is written last, so a backup that was cut short has none.
 *
 * @param time before which every acknowledged row is in it
 * @param catalog for each table of the database its rows, without their nulls
 */
public record Manifest(
    int version,
    Instant time,
    Map<String, List<Map<String, Object>>> catalog,
    List<Entry> wal,
    List<Entry> warehouse) {
  static final int VERSION = 1;

  /** A file, by its path below the top of the WAL or the warehouse. */
  public record Entry(String path, String sha256, long bytes) {
    WarehouseKey key() {
      return new WarehouseKey(Splitter.on('/').splitToList(path));
    }
  }

  public List<Entry> files() {
    return Stream.concat(wal.stream(), warehouse.stream()).toList();
  }

  public String name() {
    return time.toString().replace(":", "");
  }
}
