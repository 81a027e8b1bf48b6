package org.siglake.catalog;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.table.commit.PendingDeletes;
import org.siglake.table.repair.NewerMetadataFiles;
import org.siglake.wal.Frontier;
import org.siglake.wal.Lane;
import org.siglake.wal.LaneFiles;
import org.siglake.wal.Wal;
import org.siglake.wal.format.SegmentId;
import org.siglake.wal.format.WriterId;
import org.springframework.stereotype.Component;

/**
 * Finds what a catalog that is an old copy lacks, and no replay can bring back. Both the WAL and
 * the warehouse may know of later commits. Thread-safe.
 */
@Component
record CatalogLag(Wal wal, WalBinding binding, Tables tables, NewerMetadataFiles later) {

  /** Something that a table lacks for good. */
  sealed interface Lack {
    /** A sentence. */
    String describe(Lane lane);
  }

  /** One writer's segments that were committed once, and that clean-up has deleted. */
  record Segments(SegmentId first, SegmentId last) implements Lack {
    @Override
    public String describe(Lane lane) {
      return ("The catalog is older than the WAL: %s lacks the rows of the segments from %s to %s,"
              + " which were committed once and have been deleted since.")
          .formatted(lane, first, last);
    }
  }

  record Erasure() implements Lack {
    @Override
    public String describe(Lane lane) {
      return ("The catalog is older than the warehouse: rows that a delete task has erased from %s"
              + " would come back, until the task is made again.")
          .formatted(lane);
    }
  }

  /**
   * Only what two looks show. Another process may be moving a segment back, or dropping the
   * watermark of a writer of which nothing is left.
   */
  List<Lack> of(Lane lane) throws IOException {
    List<Lack> first = look(lane);
    return first.isEmpty() ? first : look(lane).stream().filter(first::contains).toList();
  }

  private List<Lack> look(Lane lane) throws IOException {
    // The WAL first: the table can then only be further on.
    LaneFiles files = new LaneFiles(wal, lane);
    Frontier committed = Frontier.START.past(files.markedCommitted()).past(files.released());
    Optional<TableState> table = tables.load(lane.table());
    Frontier frontier = table.map(TableState::frontier).orElseGet(() -> tables.fence(lane));
    List<TableState> versions =
        table.isPresent() && binding.holds() ? later.of(table.get()) : List.of();
    for (TableState version : versions) {
      committed = committed.orLater(version.frontier());
    }

    List<Lack> lacks = new ArrayList<>();
    for (WriterId writer : new TreeSet<>(committed.writers())) {
      SegmentId gone = committed.next(writer).predecessor();
      while (!frontier.hasPassed(gone) && files.has(gone)) {
        gone = gone.predecessor();
      }
      if (!frontier.hasPassed(gone)) {
        lacks.add(new Segments(frontier.next(writer), gone));
      }
    }
    if (versions.stream().anyMatch(version -> hasErasedMore(version, table.orElseThrow()))) {
      lacks.add(new Erasure());
    }
    return lacks;
  }

  /** A task that the table knows of runs again by itself, and so does one that has copies here. */
  private static boolean hasErasedMore(TableState version, TableState table) {
    return version.watermark(PendingDeletes.ERASURES) > table.watermark(PendingDeletes.ERASURES)
        && PendingDeletes.of(table).isEmpty()
        && !table.id().isSystemTable();
  }
}
