package org.siglake.retention.usage;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.IndexId;

/**
 * Where the bytes are. The places count those of all tenants, and name none.
 *
 * @param directory the data directory
 * @param elsewhere the WAL, the warehouse and a catalog file, where they lie outside it
 * @param tables the caller's share of all those, largest first
 * @param maxStoredBytes this process's limit on the live data of all tenants, or null
 */
record StorageReport(
    Place directory, List<Place> elsewhere, List<Table> tables, @Nullable Long maxStoredBytes) {

  /** The parts add up to the bytes. */
  record Place(String location, long bytes, Map<Part, Long> parts) {}

  /** Parts without a byte are left out. */
  record Table(IndexId indexId, long bytes, Map<Part, Long> parts) {}
}
