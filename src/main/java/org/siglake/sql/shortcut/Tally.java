package org.siglake.sql.shortcut;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.RowIndex;
import org.siglake.sql.plan.Subject;
import org.siglake.sql.plan.Summary;

/**
 * Counts, from metadata alone, rows that a {@link CountingQuery} is sure to count. Not thread-safe.
 */
final class Tally {
  /** Past this, further files are scanned, so that the engine's memory limit applies. */
  private static final int MAX_ENTRIES = 100_000;

  private final CountingQuery query;
  private final Map<Cell, Long> weights = new HashMap<>();

  private record Cell(long micros, @Nullable String key) {}

  /** Rows that lie side by side in a file, and what they add. */
  record Run(int firstRow, int endRow, Map<Cell, Long> weights) {}

  Tally(CountingQuery query) {
    this.query = query;
  }

  /** The runs of a file within which every certain row can be counted. */
  List<Run> runs(Candidate file) {
    if (weights.size() > MAX_ENTRIES || file.matches().certain().isEmpty()) {
      return List.of();
    }
    try {
      return query.key().isPresent() ? byKey(file, query.key().get()) : byTime(file);
    } catch (IOException unknown) {
      return List.of();
    }
  }

  void add(Run run) {
    run.weights().forEach((cell, weight) -> weights.merge(cell, weight, Long::sum));
  }

  List<Summary.Entry> entries() {
    return weights.entrySet().stream()
        .map(
            entry ->
                new Summary.Entry(entry.getKey().micros(), entry.getKey().key(), entry.getValue()))
        .toList();
  }

  /** Counts are kept for whole row groups, so one with any doubt in it must be scanned. */
  private List<Run> byKey(Candidate file, Subject key) throws IOException {
    OptionalInt column = file.columnOf(key);
    Optional<RowIndex> index = file.index();
    List<Run> runs = new ArrayList<>();
    if (column.isEmpty() || index.isEmpty()) {
      return runs;
    }
    for (RowIndex.Group group : index.get().rowGroups()) {
      if (!file.matches().certain().contains(group.firstRow(), group.endRow())) {
        continue;
      }
      long bucket = bucketOf(file, group.firstRow());
      if (bucket == bucketOf(file, group.endRow() - 1)) {
        index
            .get()
            .counts(column.getAsInt(), group)
            .ifPresent(counts -> runs.add(run(group, bucket, counts)));
      }
    }
    return runs;
  }

  private static Run run(RowIndex.Group group, long bucket, Map<String, Integer> counts) {
    Map<Cell, Long> cells = new HashMap<>();
    long nulls = (long) group.endRow() - group.firstRow();
    for (Map.Entry<String, Integer> count : counts.entrySet()) {
      cells.put(new Cell(bucket, count.getKey()), count.getValue().longValue());
      nulls -= count.getValue();
    }
    if (nulls > 0) {
      cells.put(new Cell(bucket, null), nulls);
    }
    return new Run(group.firstRow(), group.endRow(), cells);
  }

  /** A run ends with its bucket, and before the next doubtful row that the engine will read. */
  private List<Run> byTime(Candidate file) throws IOException {
    RoaringBitmap certain = file.matches().certain();
    RoaringBitmap doubtful = file.matches().doubtful();
    List<Run> runs = new ArrayList<>();
    for (long next = certain.first(); next >= 0 && runs.size() < MAX_ENTRIES; ) {
      int first = (int) next;
      long bucket = bucketOf(file, first);
      int end =
          query.grid().isPresent()
              ? file.rowsBefore(bucket + query.grid().get().widthMicros())
              : file.rows();
      long doubt = doubtful.nextValue(first);
      end = doubt < 0 ? end : Math.min(end, (int) doubt);
      Map<Cell, Long> cells = new HashMap<>();
      if (query.needsExtremes()) {
        cells.put(new Cell(file.timeOf((int) certain.previousValue(end - 1)), null), 0L);
      }
      cells.put(
          new Cell(query.needsExtremes() ? file.timeOf(first) : bucket, null),
          certain.rangeCardinality(first, end));
      runs.add(new Run(first, end, cells));
      next = certain.nextValue(end);
    }
    return runs;
  }

  private long bucketOf(Candidate file, int row) throws IOException {
    return query.grid().isPresent() ? query.grid().get().startOf(file.timeOf(row)) : 0;
  }
}
