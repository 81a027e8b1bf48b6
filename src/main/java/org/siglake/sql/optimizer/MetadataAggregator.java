package org.siglake.sql.optimizer;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.HiddenColumn;
import org.siglake.datafile.index.RowIndex;
import org.siglake.sql.plan.scan.FieldReference;
import org.siglake.sql.plan.scan.MetadataCounts;

/**
 * Counts, from metadata alone, rows that a {@link CountingQuery} is sure to count. Not thread-safe.
 */
final class MetadataAggregator {
  /** Past this, further files are scanned, so that the engine's memory limit applies. */
  private static final int MAX_ENTRIES = 100_000;

  private final CountingQuery query;
  private final Map<Cell, Long> weights = new HashMap<>();

  private record Cell(long micros, @Nullable String key) {}

  /** Rows that lie side by side in a file, and what they add. */
  record Run(int firstRow, int endRow, Map<Cell, Long> weights) {}

  private interface Weigher {
    Map<Cell, Long> weigh(long bucket, int firstRow, int endRow) throws IOException;
  }

  MetadataAggregator(CountingQuery query) {
    this.query = query;
  }

  /** The runs of a file within which every certain row can be counted. */
  List<Run> runs(CandidateFile file) {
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

  List<MetadataCounts.Entry> entries() {
    return weights.entrySet().stream()
        .map(
            entry ->
                new MetadataCounts.Entry(
                    entry.getKey().micros(), entry.getKey().key(), entry.getValue()))
        .toList();
  }

  /**
   * Counts are kept for whole row groups, so one with any doubt or a bucket's edge in it must be
   * scanned, unless the key is the level.
   */
  private List<Run> byKey(CandidateFile file, FieldReference key) throws IOException {
    OptionalInt column = file.columnOf(key);
    Optional<RowIndex> index = file.index();
    List<Run> runs = new ArrayList<>();
    if (column.isEmpty() || index.isEmpty()) {
      return runs;
    }
    boolean isLevel = column.getAsInt() == HiddenColumn.LEVEL.field().fieldId();
    for (RowIndex.Group group : index.get().rowGroups()) {
      RoaringBitmap certain = file.matches().certain();
      boolean whole =
          certain.contains(group.firstRow(), group.endRow())
              && bucketOf(file, group.firstRow()) == bucketOf(file, group.endRow() - 1);
      Optional<Map<String, Integer>> counts =
          whole ? index.get().counts(column.getAsInt(), group) : Optional.empty();
      if (counts.isPresent()) {
        runs.add(run(group, bucketOf(file, group.firstRow()), counts.get()));
      } else if (isLevel && certain.intersects(group.firstRow(), group.endRow())) {
        Optional<Map<String, RoaringBitmap>> levels = index.get().levels(group);
        if (levels.isPresent()) {
          addByLevel(file, group, levels.get(), runs);
        }
      }
    }
    return runs;
  }

  private void addByLevel(
      CandidateFile file, RowIndex.Group group, Map<String, RoaringBitmap> levels, List<Run> runs)
      throws IOException {
    RoaringBitmap certain = file.matches().certain();
    Map<String, RoaringBitmap> counted =
        Map.copyOf(Maps.transformValues(levels, rows -> RoaringBitmap.and(rows, certain)));
    addRuns(
        file,
        group.firstRow(),
        group.endRow(),
        runs,
        (bucket, first, end) -> {
          Map<Cell, Long> cells = new HashMap<>();
          counted.forEach(
              (level, rows) ->
                  cells.put(new Cell(bucket, level), rows.rangeCardinality(first, end)));
          cells.values().removeIf(weight -> weight == 0);
          return cells;
        });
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

  private List<Run> byTime(CandidateFile file) throws IOException {
    RoaringBitmap certain = file.matches().certain();
    List<Run> runs = new ArrayList<>();
    addRuns(
        file,
        0,
        file.rows(),
        runs,
        (bucket, first, end) -> {
          Map<Cell, Long> cells = new HashMap<>();
          if (query.needsExtremes()) {
            cells.put(new Cell(file.timeOf((int) certain.previousValue(end - 1)), null), 0L);
          }
          cells.put(
              new Cell(query.needsExtremes() ? file.timeOf(first) : bucket, null),
              certain.rangeCardinality(first, end));
          return cells;
        });
    return runs;
  }

  /** A run ends with its bucket, and before the next doubtful row that the engine will read. */
  private void addRuns(CandidateFile file, int from, int to, List<Run> runs, Weigher weigher)
      throws IOException {
    RoaringBitmap certain = file.matches().certain();
    RoaringBitmap doubtful = file.matches().doubtful();
    for (long next = certain.nextValue(from);
        next >= 0 && next < to && runs.size() < MAX_ENTRIES; ) {
      int first = (int) next;
      long bucket = bucketOf(file, first);
      int end =
          query.grid().isPresent()
              ? Math.min(to, file.rowsBefore(bucket + query.grid().get().widthMicros()))
              : to;
      long doubt = doubtful.nextValue(first);
      end = doubt < 0 ? end : Math.min(end, (int) doubt);
      runs.add(new Run(first, end, weigher.weigh(bucket, first, end)));
      next = certain.nextValue(end);
    }
  }

  private long bucketOf(CandidateFile file, int row) throws IOException {
    return query.grid().isPresent() ? query.grid().get().startOf(file.timeOf(row)) : 0;
  }
}
