package org.siglake.catalog;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.siglake.mapping.IndexId;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.table.commit.Append;
import org.siglake.table.commit.CommitOutcome;
import org.siglake.table.commit.TableWriter;
import org.siglake.table.files.DataFileJson;
import org.siglake.tenancy.TenantId;
import org.springframework.stereotype.Component;

/**
 * Carries rejected documents from the commit of their batch to {@code rejected_documents}, exactly
 * once, although Iceberg cannot commit to two tables together. Thread-safe.
 *
 * <p>The batch's own commit records the files and gives them the table's next number. A second
 * commit adds them to {@code rejected_documents}, which keeps a watermark of those numbers for each
 * table. Whoever would drain or delete a table forwards first, so one record is all it needs.
 */
@Component
public record Rejects(Indexes indexes, Tables tables, TableEdits edits, TableWriter tableWriter) {
  /** The watermark, on the table that was drained, that numbers its batches with rejects. */
  public static final String SOURCE = "rejects";

  /** The table property that lists the files of the latest such batch. */
  public static final String FILES = "siglake.rejected-files.v1";

  public TableState table(TenantId tenant) {
    return indexes.find(tenant, IndexId.REJECTED_DOCUMENTS).orElseThrow();
  }

  /** Drops the watermark of a table that has left the catalog, as they would pile up. */
  public void forget(TenantId tenant, String tableUuid) {
    tables
        .load(tenant, IndexId.REJECTED_DOCUMENTS)
        .filter(target -> target.watermark(tableUuid) > 0)
        .ifPresent(target -> edits.forgetWatermarks(target, List.of(tableUuid)));
  }

  /** Returns once the rejects that a table has recorded are in {@code rejected_documents}. */
  public void forward(TableState drained) throws IOException {
    long recorded = drained.watermark(SOURCE);
    String source = drained.uuid();
    while (recorded > 0) {
      TableState target = table(drained.tenant());
      // Asked after the target was loaded, since a deleted table's watermark may have been dropped.
      if (target.watermark(source) >= recorded || edits.reload(drained).isEmpty()) {
        return;
      }
      List<DataFile> files = DataFileJson.read(target, drained.property(FILES).orElseThrow());
      Append append = new Append(files, Map.of(source, recorded), Map.of(), Map.of());
      if (tableWriter.append(target, append) instanceof CommitOutcome.Unknown unknown) {
        throw new IOException("The commit to rejected_documents may have failed", unknown.cause());
      }
    }
  }
}
