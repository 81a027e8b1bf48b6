package org.siglake.retention.erasure;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.write.DataFileRewriter;
import org.siglake.freshness.StoredTable;
import org.siglake.table.TableState;
import org.siglake.table.commit.CommitOutcome;
import org.siglake.table.commit.PendingDelete;
import org.siglake.table.commit.PendingDeletes;
import org.siglake.table.commit.Rewrite;
import org.siglake.table.commit.TableWriter;
import org.siglake.table.files.TableFiles;
import org.springframework.stereotype.Component;
import org.springframework.util.unit.DataSize;

/** Writes a table's files again without the rows of a search. Thread-safe. */
@Component
public record RowEraser(TableWriter tableWriter, TableFiles files, PendingDeletes pending) {
  private static final int FILES_PER_COMMIT = 32;
  private static final long BYTES_PER_COMMIT = DataSize.ofMegabytes(256).toBytes();

  private interface Commit {
    CommitOutcome replace(List<DataFile> removed, List<DataFile> added, long rows);
  }

  /**
   * Deals with a few more of a task's files, in one commit at most.
   *
   * @param clean the locations of files that are known to have no matching row; it adds to them
   * @return how many rows it has deleted, or nothing if this state of the table has none to delete
   */
  public OptionalLong eraseSome(
      TableState table, PendingDelete task, RowSearch search, Set<String> clean)
      throws IOException {
    List<DataFile> covered = files.list(table).stream().filter(task::covers).toList();
    return eraseSome(
        new StoredTable(table, covered, files),
        search,
        clean,
        (removed, added, rows) -> pending.replace(table, task, removed, added));
  }

  /**
   * The same for a system table that holds copies of another's rows. Nothing can be committed while
   * it has delete tasks of its own.
   *
   * @param counter the watermark that is to count the rows, with the commits that delete them
   */
  public OptionalLong eraseSomeCopies(
      TableState table, String counter, RowSearch search, Set<String> clean) throws IOException {
    return eraseSome(
        new StoredTable(table, files.list(table), files),
        search,
        clean,
        (removed, added, rows) -> {
          Map<String, Long> watermarks =
              Map.of(
                  counter,
                  table.watermark(counter) + rows,
                  PendingDeletes.ERASURES,
                  table.watermark(PendingDeletes.ERASURES) + 1);
          return tableWriter.rewrite(
              table, new Rewrite(removed, added, watermarks, Map.of(), null));
        });
  }

  /** A manifest goes on describing a file that was removed, with its least and greatest values. */
  public void eraseTraces(TableState table) throws IOException {
    if (!(tableWriter.forgetRemovedFiles(table) instanceof CommitOutcome.Committed)) {
      throw new IOException("The manifests could not be written again");
    }
  }

  private OptionalLong eraseSome(
      StoredTable covered, RowSearch search, Set<String> clean, Commit commit) throws IOException {
    List<DataFile> unknown =
        covered.files().stream().filter(file -> !clean.contains(file.location())).toList();
    StoredTable stored = covered.withFiles(unknown);
    List<DataFile> candidates = unknown.isEmpty() ? unknown : search.candidates(stored);
    if (candidates.isEmpty()) {
      return OptionalLong.empty();
    }
    List<DataFileRewriter.Input> matches = new ArrayList<>();
    long bytes = 0;
    for (DataFile file : candidates.subList(0, Math.min(candidates.size(), FILES_PER_COMMIT))) {
      if (bytes < BYTES_PER_COMMIT) {
        bytes += file.fileSizeInBytes();
        RoaringBitmap positions = search.positions(stored, file);
        if (positions.isEmpty()) {
          clean.add(file.location());
        } else {
          matches.add(new DataFileRewriter.Input(file, positions));
        }
      }
    }
    return OptionalLong.of(matches.isEmpty() ? 0 : replace(stored.table(), matches, clean, commit));
  }

  private long replace(
      TableState table, List<DataFileRewriter.Input> matches, Set<String> clean, Commit commit)
      throws IOException {
    long rows = matches.stream().mapToLong(match -> match.omitted().getLongCardinality()).sum();
    DataFileRewriter rewriter = tableWriter.newRewriter(table);
    List<DataFile> added = new ArrayList<>();
    CommitOutcome.Attempt<IOException> attempt =
        () -> {
          for (DataFileRewriter.Input match : matches) {
            if (match.omitted().getLongCardinality() < match.file().recordCount()) {
              added.addAll(
                  rewriter.rewrite(List.of(match), DataFileRewriter.Outputs.ONE, () -> {}));
            }
          }
          return commit.replace(
              matches.stream().map(DataFileRewriter.Input::file).toList(), added, rows);
        };
    if (!CommitOutcome.of(attempt, () -> added.forEach(rewriter::discard)).hasApplied()) {
      return 0;
    }
    added.forEach(file -> clean.add(file.location()));
    return rows;
  }
}
