package org.siglake.catalog;

import java.io.IOException;
import java.time.Clock;
import java.util.List;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.IndexId;
import org.siglake.platform.Roles;
import org.siglake.storage.Records;
import org.siglake.table.TableFiles;
import org.siglake.table.TableState;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/**
 * Records what a deleted index leaves in the warehouse, as {@code
 * _siglake/dropped/TENANT/TABLE_UUID.json}. Thread-safe.
 *
 * <p>A record is written before its table leaves the catalog. So one whose UUID is still in the
 * catalog tells of a deletion that failed, and its files are in use.
 */
@Component
@Profile(Roles.QUERY)
public final class DroppedIndexes {
  private static final int VERSION = 1;

  private final Records records;
  private final TableFiles files;
  private final Clock clock;

  record Inventory(
      int version,
      IndexId indexId,
      String tableUuid,
      String droppedAt,
      String location,
      String metadataLocation,
      List<StoredFile> dataFiles) {}

  record StoredFile(String location, long bytes, long rows) {}

  public DroppedIndexes(Records records, TableFiles files, Clock clock) {
    this.records = records.folder("dropped");
    this.files = files;
    this.clock = clock;
  }

  void record(TableState table) throws IOException {
    String uuid = table.configVersion().tableUuid();
    Inventory inventory =
        new Inventory(
            VERSION,
            table.config().indexId(),
            uuid,
            clock.instant().toString(),
            table.location(),
            table.metadataLocation(),
            files.list(table).stream()
                .map(
                    file ->
                        new StoredFile(file.location(), file.fileSizeInBytes(), file.recordCount()))
                .toList());
    records.folder(table.tenant().directoryName()).write(uuid, ConfigJson.write(inventory));
  }
}
