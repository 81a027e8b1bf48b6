package org.siglake.table.commit;

import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * Files to take out of a table, and those that replace them, in one commit. It applies only while
 * the table still has every one of the former, and its config and schema are as its author saw
 * them.
 *
 * @param watermarks as in an {@link Append}
 * @param properties table properties to set
 * @param sequence for a {@link PendingDelete}, the sequence number that the new files are to have
 */
public record Rewrite(
    List<DataFile> removed,
    List<DataFile> added,
    Map<String, Long> watermarks,
    Map<String, String> properties,
    @Nullable Long sequence) {

  public Rewrite(List<DataFile> removed, List<DataFile> added) {
    this(removed, added, Map.of(), Map.of(), null);
  }

  public static Rewrite removing(List<DataFile> files) {
    return new Rewrite(files, List.of());
  }

  SnapshotUpdate<?> applyTo(Table table) {
    if (rows(removed) != rows(added) || table.currentSnapshot() == null) {
      OverwriteFiles overwrite =
          sequence == null ? table.newOverwrite() : new SequencedOverwrite(table, sequence);
      removed.forEach(overwrite::deleteFile);
      added.forEach(overwrite::addFile);
      return overwrite;
    }
    // Iceberg would otherwise search the whole history, expired snapshots too, for delete files.
    RewriteFiles replace =
        table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
    removed.forEach(replace::deleteFile);
    added.forEach(replace::addFile);
    return replace;
  }

  static long rows(List<DataFile> files) {
    return files.stream().mapToLong(DataFile::recordCount).sum();
  }
}
