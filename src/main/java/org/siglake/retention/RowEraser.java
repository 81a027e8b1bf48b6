package org.siglake.retention;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.DataFileRewriter;
import org.siglake.freshness.StoredTable;
import org.siglake.platform.Roles;
import org.siglake.sql.RowFilter;
import org.siglake.sql.RowFinder;
import org.siglake.table.CommitOutcome;
import org.siglake.table.PendingDelete;
import org.siglake.table.PendingDeletes;
import org.siglake.table.TableFiles;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;
import org.springframework.util.unit.DataSize;

/** Writes a table's files again without the rows of a delete task. Thread-safe. */
@Component
@Profile(Roles.COMPACTOR)
final class RowEraser {
  private static final int FILES_PER_COMMIT = 32;
  private static final long BYTES_PER_COMMIT = DataSize.ofMegabytes(256).toBytes();

  private final Tables tables;
  private final TableFiles files;
  private final PendingDeletes pending;
  private final RowFinder finder;

  RowEraser(Tables tables, TableFiles files, PendingDeletes pending, RowFinder finder) {
    this.tables = tables;
    this.files = files;
    this.pending = pending;
    this.finder = finder;
  }

  /**
   * Deals with a few more of a task's files, in one commit at most.
   *
   * @param clean the locations of files that are known to have no matching row; it adds to them
   * @return how many rows it has deleted, or nothing if this state of the table has none to delete
   */
  OptionalLong eraseSome(TableState table, PendingDelete task, RowFilter filter, Set<String> clean)
      throws IOException {
    List<DataFile> unknown =
        files.list(table).stream()
            .filter(file -> task.covers(file) && !clean.contains(file.location()))
            .toList();
    StoredTable stored = new StoredTable(table, unknown, files);
    List<DataFile> candidates = unknown.isEmpty() ? unknown : finder.candidates(stored, filter);
    if (candidates.isEmpty()) {
      return OptionalLong.empty();
    }
    List<DataFileRewriter.Input> matches = new ArrayList<>();
    long bytes = 0;
    for (DataFile file : candidates.subList(0, Math.min(candidates.size(), FILES_PER_COMMIT))) {
      if (bytes < BYTES_PER_COMMIT) {
        bytes += file.fileSizeInBytes();
        RoaringBitmap positions = finder.positions(stored, file, filter);
        if (positions.isEmpty()) {
          clean.add(file.location());
        } else {
          matches.add(new DataFileRewriter.Input(file, positions));
        }
      }
    }
    return OptionalLong.of(matches.isEmpty() ? 0 : replace(table, task, matches, clean));
  }

  /** A manifest goes on describing a file that was removed, with its least and greatest values. */
  void eraseTraces(TableState table) throws IOException {
    if (!(tables.forgetRemovedFiles(table) instanceof CommitOutcome.Committed)) {
      throw new IOException("The manifests could not be written again");
    }
  }

  void rest() {
    finder.close();
  }

  private long replace(
      TableState table, PendingDelete task, List<DataFileRewriter.Input> matches, Set<String> clean)
      throws IOException {
    DataFileRewriter rewriter = tables.newRewriter(table);
    List<DataFile> added = new ArrayList<>();
    CommitOutcome outcome;
    try {
      for (DataFileRewriter.Input match : matches) {
        if (match.omitted().getLongCardinality() < match.file().recordCount()) {
          rewriter.rewrite(List.of(match), () -> {}).ifPresent(added::add);
        }
      }
      outcome =
          pending.replace(
              table, task, matches.stream().map(DataFileRewriter.Input::file).toList(), added);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      added.forEach(rewriter::discard);
      throw e;
    }
    if (outcome instanceof CommitOutcome.Unknown unknown) {
      throw unknown.failure();
    }
    if (outcome instanceof CommitOutcome.LostRace) {
      added.forEach(rewriter::discard);
      return 0;
    }
    added.forEach(file -> clean.add(file.location()));
    return matches.stream().mapToLong(match -> match.omitted().getLongCardinality()).sum();
  }
}
