package org.siglake.retention.erasure;

import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.siglake.catalog.WalBinding;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.TableId;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.table.commit.PendingDeletes;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.springframework.stereotype.Component;

/** Deletes what lies outside a table of the rows that its name once had. Thread-safe. */
@Component
public record IndexCopies(
    Tables tables, TableEdits edits, RowEraser eraser, Wal wal, WalBinding binding) {

  /** Deletes the files in the lane's {@code damaged} directory that were made before a time. */
  public void eraseDamaged(Lane lane, Instant before) throws IOException {
    if (binding.holds()) {
      wal.damaged().erase(lane, tables.frontier(lane), before);
    }
  }

  /**
   * Deletes the rejected documents that had arrived for a name by a time.
   *
   * @return false if it has to wait for the delete tasks of {@code rejected_documents}
   */
  public boolean eraseRejected(TableId name, Instant before) throws IOException {
    RowSearch search = new RejectSearch(name.index(), before, null);
    String counter = "deleted-" + name.index();
    Set<String> clean = new HashSet<>();
    while (true) {
      Optional<TableState> found = tables.load(name.tenant(), IndexId.REJECTED_DOCUMENTS);
      if (found.isEmpty()) {
        return true;
      }
      TableState table = found.get();
      if (!PendingDeletes.of(table).isEmpty()) {
        return false;
      }
      if (eraser.eraseSomeCopies(table, counter, search, clean).isEmpty()) {
        if (table.watermark(counter) > 0) {
          eraser.eraseTraces(table);
          edits.forgetWatermarks(table, List.of(counter));
        }
        return true;
      }
    }
  }
}
