package org.siglake.sql.fields;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.BatchReader;
import org.siglake.datafile.index.RowIndex;
import org.siglake.datafile.index.ValueCounts;
import org.siglake.json.PathCounter;
import org.siglake.json.PathCounts;
import org.siglake.json.PathCounts.Count;
import org.siglake.mapping.DocMapping;

/**
 * Counts the fields of some rows of one row group or batch. Metadata serves if they are all its
 * rows, and no row can have one name from two sources. Not thread-safe.
 */
final class GroupSurvey {
  /** For the rows of one batch of a scan, which has about a mebibyte. */
  private static final PathCounter.Limits LIMITS = new PathCounter.Limits(50_000, 50_000, 1024);

  private final RowIndex index;
  private final RowIndex.Group group;
  private final RoaringBitmap rows;
  private final Sources sources;
  private final FieldTally tally;
  private final boolean whole;
  private boolean scanned;

  /** What the fields of one table come from, and the means to read it. */
  record Sources(
      List<ColumnField> columns,
      List<NestedField> json,
      BufferAllocator allocator,
      Runnable checkpoint) {}

  GroupSurvey(
      RowIndex index, RowIndex.Group group, RoaringBitmap rows, Sources sources, FieldTally tally) {
    this.index = index;
    this.group = group;
    this.rows = rows;
    this.sources = sources;
    this.tally = tally;
    this.whole = rows.getCardinality() == group.endRow() - group.firstRow();
  }

  void run() throws IOException {
    Set<String> ofColumns = new HashSet<>();
    sources.columns().forEach(column -> ofColumns.addAll(column.names()));
    Map<String, Count> shared = new HashMap<>();
    BiConsumer<String, Count> sort =
        (path, count) -> {
          if (ofColumns.contains(path)) {
            shared.merge(path, count, Count::plus);
          } else {
            tally.addPath(path, count);
          }
        };
    Optional<Map<String, Count>> stored = storedPaths();
    if (stored.isPresent()) {
      stored.get().forEach(sort);
    } else {
      scanPaths(rows, tally::needs, sort);
    }
    for (ColumnField column : sources.columns()) {
      add(column, Maps.filterKeys(shared, column.names()::contains));
    }
    tally.addRows(rows.getCardinality(), scanned ? rows.getCardinality() : 0);
  }

  /** Adds a column, and the attributes that have its names in the rows where it is empty. */
  private void add(ColumnField column, Map<String, Count> attributes) throws IOException {
    OptionalInt known = storedCount(column);
    RoaringBitmap empty = known.isPresent() ? null : emptyRows(column);
    int present = empty == null ? known.getAsInt() : rows.getCardinality() - empty.getCardinality();
    tally.addColumn(column, present);
    attributes.forEach(
        (path, count) ->
            tally.addPath(path, present == 0 ? count : new Count(0, count.typeBits())));
    if (!attributes.isEmpty() && 0 < present && present < rows.getCardinality()) {
      scanPaths(
          empty == null ? emptyRows(column) : empty,
          FieldTally.of(attributes.keySet())::needs,
          (path, count) -> {
            if (attributes.containsKey(path)) {
              tally.addPath(path, count);
            }
          });
    }
  }

  private Optional<Map<String, Count>> storedPaths() throws IOException {
    if (!whole) {
      return Optional.empty();
    }
    Map<String, Count> all = new HashMap<>();
    for (NestedField column : sources.json()) {
      PathCounts counts = index.paths(column).of(group);
      if (!counts.isComplete() || !Collections.disjoint(all.keySet(), counts.byPath().keySet())) {
        return Optional.empty();
      }
      all.putAll(counts.byPath());
    }
    return Optional.of(all);
  }

  /** The rows in which a column has a value, if that is known without reading it. */
  private OptionalInt storedCount(ColumnField column) {
    int fieldId = column.stored().fieldId();
    if (column.filler().isEmpty()) {
      return column.stored().isRequired()
          ? OptionalInt.of(rows.getCardinality())
          : ValueCounts.of(index, fieldId, group, rows);
    }
    Optional<Map<String, Integer>> counts = whole ? index.counts(fieldId, group) : Optional.empty();
    return counts.stream()
        .map(byValue -> Maps.filterKeys(byValue, value -> !value.equals(column.filler().get())))
        .mapToInt(sent -> sent.values().stream().mapToInt(Integer::intValue).sum())
        .findFirst();
  }

  private RoaringBitmap emptyRows(ColumnField column) throws IOException {
    byte @Nullable [] filler = column.filler().map(text -> text.getBytes(UTF_8)).orElse(null);
    RoaringBitmap empty = new RoaringBitmap();
    IntIterator positions = rows.getIntIterator();
    read(
        List.of(column.stored()),
        rows,
        batch -> {
          FieldVector values = batch.getVector(column.stored().name());
          for (int row = 0; row < batch.getRowCount(); row++) {
            int position = positions.next();
            if (values.isNull(row)
                || (filler != null && Arrays.equals(((VarCharVector) values).get(row), filler))) {
              empty.add(position);
            }
          }
        });
    return empty;
  }

  private void scanPaths(
      RoaringBitmap chosen, Predicate<String> wanted, BiConsumer<String, Count> found)
      throws IOException {
    read(
        sources.json(),
        chosen,
        batch -> {
          PathCounter counter = new PathCounter(LIMITS, wanted);
          for (int row = 0; row < batch.getRowCount(); row++) {
            counter.nextRow();
            for (NestedField column : sources.json()) {
              byte[] json = ((VarCharVector) batch.getVector(column.name())).get(row);
              if (json != null && column.name().equals(DocMapping.ATTRIBUTES)) {
                counter.addAttributes(json, 0, json.length);
              } else if (json != null) {
                counter.addJson(column.name(), json, 0, json.length);
              }
            }
          }
          PathCounts counts = counter.counts();
          counts.byPath().forEach(found);
          if (!counts.isComplete()) {
            tally.missedPaths();
          }
        });
  }

  private void read(List<NestedField> columns, RoaringBitmap chosen, Consumer<VectorSchemaRoot> use)
      throws IOException {
    scanned = true;
    try (BatchReader batches = index.read(columns, chosen, sources.allocator())) {
      while (true) {
        sources.checkpoint().run();
        try (VectorSchemaRoot batch = batches.next()) {
          if (batch == null) {
            return;
          }
          use.accept(batch);
        }
      }
    }
  }
}
