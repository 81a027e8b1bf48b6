package org.siglake.audit;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.iceberg.DataFile;
import org.siglake.catalog.Indexes;
import org.siglake.datafile.write.DataFileWriter;
import org.siglake.mapping.ArrowBatches;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.IndexId;
import org.siglake.table.TableState;
import org.siglake.table.commit.Append;
import org.siglake.table.commit.CommitOutcome;
import org.siglake.table.commit.TableWriter;
import org.siglake.table.files.TableFiles;
import org.siglake.tenancy.TenantId;

/** Commits batches of records to the tenants' {@code query_audit} tables. Not thread-safe. */
final class AuditWriter {
  private final Indexes indexes;
  private final TableWriter tableWriter;
  private final TableFiles files;

  /** Marks a batch's snapshot, which outlasts its file if that is merged at once. */
  private static final String BATCH = "siglake.audit-batch";

  /** A commit that may have applied: one of its files, and how many records it held. */
  private record Doubt(String location, int records) {}

  private final Map<TenantId, Doubt> doubts = new HashMap<>();

  AuditWriter(Indexes indexes, TableWriter tableWriter, TableFiles files) {
    this.indexes = indexes;
    this.tableWriter = tableWriter;
    this.files = files;
  }

  /**
   * Returns how many of the first records are now in the table. The others must be offered again,
   * in the same order.
   */
  int write(TenantId tenant, List<AuditRecord> records) throws IOException {
    TableState table = indexes.find(tenant, IndexId.QUERY_AUDIT).orElseThrow();
    Doubt doubt = doubts.get(tenant);
    boolean applied =
        doubt != null
            && (table.hasSnapshotWith(BATCH, doubt.location())
                || files.list(table).stream()
                    .anyMatch(file -> file.location().equals(doubt.location())));
    doubts.remove(tenant);
    if (doubt != null && applied) {
      return doubt.records();
    }
    DocMapping mapping = BuiltInTables.QUERY_AUDIT.docMapping();
    // An allocator of its own, so that the queries that exhaust memory are recorded too.
    try (BufferAllocator allocator = new RootAllocator();
        DataFileWriter writer = tableWriter.newDataFileWriter(table)) {
      CommitOutcome.Attempt<IOException> attempt =
          () -> {
            writer.add(
                ArrowBatches.ofRows(
                    mapping, Lists.transform(records, AuditRecord::values), allocator));
            return commit(table, writer.flush(), records.size());
          };
      return CommitOutcome.of(attempt, writer::discard) instanceof CommitOutcome.Committed
          ? records.size()
          : 0;
    }
  }

  private CommitOutcome commit(TableState table, List<DataFile> written, int records) {
    Map<String, String> summary = Map.of(BATCH, written.get(0).location());
    CommitOutcome outcome =
        tableWriter.append(table, new Append(written, Map.of(), Map.of(), summary));
    if (outcome instanceof CommitOutcome.Unknown) {
      doubts.put(table.tenant(), new Doubt(written.get(0).location(), records));
    }
    return outcome;
  }
}
