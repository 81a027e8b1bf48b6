package org.siglake.table.commit;

import org.apache.iceberg.BaseOverwriteFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;

/** An overwrite whose new files keep an older sequence number, as those of a rewrite can. */
final class SequencedOverwrite extends BaseOverwriteFiles {
  SequencedOverwrite(Table table, long sequence) {
    super(table.name(), ((HasTableOperations) table).operations());
    setNewDataFilesDataSequenceNumber(sequence);
    reportWith(report -> {});
  }
}
