package org.siglake.datafile.index;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.MapMaker;
import com.google.common.primitives.Ints;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.bytes.Scratch;
import org.siglake.datafile.FileLayout;
import org.siglake.datafile.HiddenColumn;
import org.siglake.datafile.accelerator.GroupCounts;
import org.siglake.datafile.accelerator.StoredPaths;
import org.siglake.datafile.column.ColumnValues;
import org.siglake.datafile.column.PackedTexts;
import org.siglake.datafile.write.AttributeCopies;
import org.siglake.datafile.write.RowSelection;
import org.siglake.datafile.write.RowSorter;
import org.siglake.json.AttributeReader;
import org.siglake.json.PathCounts;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.TimeRange;

/**
 * A few thousand rows of a table that are not in a file yet, in time order and on the heap, where
 * nobody has to count who is still reading them. No reader may change their arrays. Thread-safe.
 */
public final class HeapBatch {
  private static final int MAX_KEPT_ATTRIBUTES = 8;

  /** The most that the attributes which are kept may take of a row, all told. */
  private static final int ATTRIBUTE_BYTES = 160;

  private final Map<Integer, ColumnValues> columns = new HashMap<>();
  private final Map<String, ColumnValues> attributes = new ConcurrentHashMap<>();
  private final Map<ColumnValues, Optional<ValueBitmaps>> bitmaps =
      new MapMaker().weakKeys().makeMap();
  private final Map<ColumnValues, Optional<GroupCounts>> counts =
      new MapMaker().weakKeys().makeMap();
  private final Map<Integer, PathCounts> paths = new ConcurrentHashMap<>();

  private final ColumnValues times;
  private final List<NestedField> given;
  private final int jsonId;
  private final PackedTexts json;

  /**
   * What a query has needed of every row of a batch.
   *
   * @param attribute the one that the field stands in for, if it is no column of the table
   * @param counted whether it was the number of rows with each value
   */
  public record Use(int fieldId, @Nullable String attribute, boolean counted) {}

  /** Copies rows as the mapping has made them, and fills the promoted columns as a file would. */
  public HeapBatch(FileLayout layout, VectorSchemaRoot mapped) {
    RowSelection rows = new RowSorter(List.of(mapped), layout.sortColumns()).all();
    this.given = HiddenColumn.after(layout.givenColumns(), mapped);
    NestedField jsonColumn = layout.schema().findField(DocMapping.ATTRIBUTES);
    this.jsonId = jsonColumn.fieldId();
    for (NestedField column : given) {
      if (column.fieldId() != jsonId) {
        columns.put(column.fieldId(), rows.appendTo(new ColumnValues(column)));
      }
    }
    this.times =
        requireNonNull(
            columns.get(layout.schema().findField(layout.sortColumns().get(0)).fieldId()));
    AttributeCopies promoted = new AttributeCopies(AttributeCopies.promoted(layout));
    try (Scratch room = new Scratch(0)) {
      ColumnValues plain = rows.appendTo(new ColumnValues(jsonColumn, room.builder()));
      this.json = new PackedTexts(plain);
      promoted.fill(plain);
    }
    promoted.values().forEach(values -> columns.put(values.column().fieldId(), values));
  }

  public int rows() {
    return times.size();
  }

  /** The rows with the columns that they came with. */
  public VectorSchemaRoot toArrow(BufferAllocator allocator) {
    return json.read(
        plain -> {
          List<Optional<ColumnValues>> sources =
              given.stream()
                  .map(
                      column ->
                          Optional.ofNullable(
                              column.fieldId() == jsonId ? plain : columns.get(column.fieldId())))
                  .toList();
          return ColumnValues.toArrow(
              given, sources, RoaringBitmap.bitmapOfRange(0, rows()), allocator);
        });
  }

  public TimeRange times() {
    return rows() == 0 ? TimeRange.EMPTY : new TimeRange(timeOf(0), timeOf(rows() - 1));
  }

  /** The size of its values. */
  public long bytes() {
    return json.plainBytes() + columns.values().stream().mapToLong(ColumnValues::valueBytes).sum();
  }

  /** About the most memory that it comes to take, with the attributes that queries ask for. */
  public int weight() {
    return Ints.saturatedCast(
        json.weight()
            + attributeRoom()
            + columns.values().stream().mapToLong(ColumnValues::weight).sum());
  }

  @Nullable ColumnValues column(int fieldId) {
    return fieldId == jsonId ? json.unpack() : columns.get(fieldId);
  }

  /**
   * Does now what later queries would wait for. A reader is quicker for having seen like batches.
   */
  public void prepare(Collection<Use> uses, AttributeReader reader) {
    List<String> names =
        uses.stream().map(Use::attribute).filter(Objects::nonNull).distinct().toList();
    Map<String, ColumnValues> read =
        attributes(names, RoaringBitmap.bitmapOfRange(0, rows()), reader);
    for (Use use : uses) {
      ColumnValues values =
          use.attribute() == null ? column(use.fieldId()) : read.get(use.attribute());
      if (use.counted() && values != null) {
        counts(values);
      }
    }
  }

  /** The text of some attributes, in at least some rows. What is read for every row is kept. */
  Map<String, ColumnValues> attributes(Collection<String> names, RoaringBitmap rows) {
    return attributes(names, rows, new AttributeReader());
  }

  private Map<String, ColumnValues> attributes(
      Collection<String> names, RoaringBitmap rows, AttributeReader reader) {
    Map<String, ColumnValues> found = new HashMap<>(attributes);
    List<String> missing = names.stream().filter(name -> !found.containsKey(name)).toList();
    if (!missing.isEmpty()) {
      List<ColumnValues> read =
          json.read(plain -> AttributeCopies.texts(plain, missing, rows, reader));
      for (int i = 0; i < missing.size(); i++) {
        found.put(missing.get(i), read.get(i));
        if (rows.getCardinality() == rows() && hasRoomFor(read.get(i))) {
          attributes.put(missing.get(i), read.get(i));
        }
      }
    }
    return found;
  }

  private long attributeRoom() {
    return Math.min(
        (long) ATTRIBUTE_BYTES * rows(), json.plainBytes() / 2 + (long) Long.BYTES * rows());
  }

  private boolean hasRoomFor(ColumnValues attribute) {
    long kept = attributes.values().stream().mapToLong(ColumnValues::valueBytes).sum();
    return attributes.size() < MAX_KEPT_ATTRIBUTES
        && kept + attribute.valueBytes() <= attributeRoom();
  }

  PathCounts paths(int fieldId) {
    return paths.computeIfAbsent(
        fieldId,
        absent ->
            Optional.ofNullable(column(fieldId)).map(StoredPaths::count).orElse(PathCounts.NONE));
  }

  /** Nothing unless the column has few values. */
  Optional<Map<String, Integer>> counts(ColumnValues column) {
    return counts.computeIfAbsent(column, GroupCounts::of).map(GroupCounts::byValue);
  }

  /**
   * Nothing unless the column has few values. With hundreds, they take more memory than the column
   * does.
   */
  Optional<Map<String, RoaringBitmap>> rowsByValue(ColumnValues column) {
    return bitmaps.computeIfAbsent(column, ValueBitmaps::of).map(ValueBitmaps::byValue);
  }

  private long timeOf(int row) {
    return times.number(row);
  }
}
