package org.siglake.sql.optimizer;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import com.google.common.collect.Maps;
import com.google.common.math.LongMath;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.index.RowIndex;
import org.siglake.mapping.EventTime;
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
   * Counts serve for a whole row group. In one that is cut, the key's own column tells the rows.
   */
  private List<Run> byKey(CandidateFile file, FieldReference key) throws IOException {
    Optional<NestedField> column = file.columnOf(key);
    Optional<RowIndex> index = file.index();
    List<Run> runs = new ArrayList<>();
    if (column.isEmpty() || index.isEmpty()) {
      return runs;
    }
    for (RowIndex.Group group : index.get().rowGroups()) {
      RoaringBitmap certain = file.matches().certain();
      boolean whole =
          certain.contains(group.firstRow(), group.endRow())
              && bucketOf(file, group.firstRow()) == bucketOf(file, group.endRow() - 1);
      Optional<Map<String, Integer>> counts =
          whole ? index.get().counts(column.get().fieldId(), group) : Optional.empty();
      if (counts.isPresent()) {
        int rows = group.endRow() - group.firstRow();
        runs.add(
            new Run(
                group.firstRow(),
                group.endRow(),
                cells(bucketOf(file, group.firstRow()), counts.get(), rows)));
      } else if (certain.intersects(group.firstRow(), group.endRow())) {
        Optional<Map<String, RoaringBitmap>> rows = index.get().rowsByValue(column.get(), group);
        if (rows.isPresent()) {
          addByValue(file, group, rows.get(), runs);
        }
      }
    }
    return runs;
  }

  private void addByValue(
      CandidateFile file, RowIndex.Group group, Map<String, RoaringBitmap> byValue, List<Run> runs)
      throws IOException {
    RoaringBitmap certain = file.matches().certain();
    addRuns(
        file,
        group.firstRow(),
        group.endRow(),
        runs,
        (bucket, first, end) -> {
          RoaringBitmap counted = certain.selectRange(first, end);
          Map<String, Integer> counts =
              Maps.transformValues(byValue, rows -> RoaringBitmap.andCardinality(rows, counted));
          return cells(bucket, counts, counted.getCardinality());
        });
  }

  /** Of so many rows, those that are not counted are null. */
  private static Map<Cell, Long> cells(long bucket, Map<String, Integer> counts, int rows) {
    Map<Cell, Long> cells = Maps.newHashMapWithExpectedSize(counts.size());
    long nulls = rows;
    for (Map.Entry<String, Integer> entry : counts.entrySet()) {
      long count = entry.getValue();
      if (count > 0) {
        cells.put(new Cell(bucket, entry.getKey()), count);
        nulls -= count;
      }
    }
    if (nulls > 0) {
      cells.put(new Cell(bucket, null), nulls);
    }
    return cells;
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
          query.grid().isPresent() ? Math.min(to, endOf(bucket, query.grid().get(), file)) : to;
      long doubt = doubtful.nextValue(first);
      end = doubt < 0 ? end : Math.min(end, (int) doubt);
      runs.add(new Run(first, end, weigher.weigh(bucket, first, end)));
      next = certain.nextValue(end);
    }
  }

  private static int endOf(long bucket, TimeGrid grid, CandidateFile file) throws IOException {
    long end = bucket + grid.widthMicros();
    return grid.closed()
        ? file.nanoseconds().rowsBefore(LongMath.saturatedAdd(MICROSECONDS.toNanos(end), 1))
        : file.rowsBefore(end);
  }

  private long bucketOf(CandidateFile file, int row) throws IOException {
    if (query.grid().isEmpty()) {
      return 0;
    }
    TimeGrid grid = query.grid().get();
    return grid.startOf(
        grid.closed() ? EventTime.toMicros(file.nanoseconds().timeOf(row) - 1) : file.timeOf(row));
  }
}
