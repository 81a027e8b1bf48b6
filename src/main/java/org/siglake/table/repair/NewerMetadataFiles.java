package org.siglake.table.repair;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.siglake.errors.Failures;
import org.siglake.storage.warehouse.ListedFile;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.table.TableState;
import org.siglake.wal.Frontier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Finds the metadata files that follow the one which the catalog names. A commit that failed leaves
 * one, and a catalog that is an old copy has any number. Thread-safe.
 */
@Component
public record NewerMetadataFiles(Warehouse warehouse) {
  private static final Logger LOG = LoggerFactory.getLogger(NewerMetadataFiles.class);

  /** It takes one listing, and reads no file. */
  public boolean mayFollow(String metadataLocation) throws IOException {
    return !filesAfter(metadataLocation).isEmpty();
  }

  /** Those that can be read, and that the table has not gone on without. */
  public List<TableState> of(TableState table) throws IOException {
    List<TableState> later = new ArrayList<>();
    for (WarehouseKey file : filesAfter(table.metadataLocation())) {
      try {
        TableMetadata metadata = TableMetadataParser.read(warehouse, warehouse.location(file));
        if (metadata.lastUpdatedMillis() >= table.metadata().lastUpdatedMillis()) {
          later.add(new TableState(table.tenant(), metadata, Frontier.START));
        }
      } catch (RuntimeException e) {
        Failures.throwIfOutage(e);
        LOG.debug("Passing over {}", file, e);
      }
    }
    return later;
  }

  private List<WarehouseKey> filesAfter(String metadataLocation) throws IOException {
    WarehouseKey current = Warehouse.fileKey(metadataLocation);
    return warehouse.list(current.parent()).stream()
        .map(ListedFile::key)
        .filter(file -> MetadataFiles.version(file) > MetadataFiles.version(current))
        .toList();
  }
}
