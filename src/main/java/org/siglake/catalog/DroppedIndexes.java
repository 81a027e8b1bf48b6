package org.siglake.catalog;

import java.io.IOException;
import java.time.Clock;
import java.util.List;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.IndexId;
import org.siglake.storage.warehouse.RecordStore;
import org.siglake.table.TableState;
import org.siglake.table.files.TableFiles;
import org.siglake.tenancy.TenantId;
import org.springframework.stereotype.Component;

/**
 * Records what a deleted index leaves in the warehouse, as {@code
 * _siglake/dropped/TENANT/TABLE_UUID.json}. Thread-safe.
 *
 * <p>A record is written before its table leaves the catalog. So one whose UUID is still in the
 * catalog tells of a deletion that failed, and its files are in use.
 */
@Component
public record DroppedIndexes(RecordStore records, TableFiles files, Clock clock) {
  private static final String FOLDER = "dropped";
  public static final int VERSION = 1;

  /** Who has dropped the table. Either way its files go after the grace. */
  public enum Reclaim {
    /** A user. */
    MANUAL,
    /** Retention, or the rotation of the audit. */
    AUTOMATIC
  }

  /** One record. */
  public record Inventory(
      int version,
      IndexId indexId,
      String tableUuid,
      String droppedAt,
      Reclaim reclaim,
      String location,
      String metadataLocation,
      List<DroppedFile> dataFiles) {}

  /** A data file that was current. */
  public record DroppedFile(String location, long bytes, long rows) {}

  public List<TenantId> tenants() throws IOException {
    return records.folder(FOLDER).tenants();
  }

  /** A tenant's records, each named by its table's UUID. */
  public RecordStore of(TenantId tenant) {
    return records.folder(FOLDER).of(tenant);
  }

  public void record(TableState table, Reclaim reclaim) throws IOException {
    String uuid = table.uuid();
    Inventory inventory =
        new Inventory(
            VERSION,
            table.id(),
            uuid,
            clock.instant().toString(),
            reclaim,
            table.location(),
            table.metadataLocation(),
            files.list(table).stream()
                .map(
                    file ->
                        new DroppedFile(
                            file.location(), file.fileSizeInBytes(), file.recordCount()))
                .toList());
    of(table.tenant()).write(uuid, ConfigJson.write(inventory));
  }
}
