package org.siglake.datafile.column;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.bytes.ByteBuilder;
import org.siglake.mapping.ArrowBatches;
import org.siglake.mapping.FieldType;

/**
 * The values of one column of some rows, laid end to end on the heap, where the Parquet writer and
 * each accelerator read them in turn. Not thread-safe.
 */
public final class ColumnValues {
  private static final int FIRST_SLOTS = 16;

  private final ByteBuilder bytes;
  private final BitSet nulls;
  private final NestedField column;
  private final boolean holdsBytes;

  /** A number, the bits of a double, 1 for true, or where a value's bytes end. */
  private long[] slots = new long[0];

  private int size;
  private int longestValue;

  public ColumnValues(NestedField column) {
    this(column, new ByteBuilder(), new BitSet());
  }

  /** Keeps its bytes in a builder, which it empties. */
  public ColumnValues(NestedField column, ByteBuilder room) {
    this(column, room.clear(), new BitSet());
  }

  private ColumnValues(NestedField column, ByteBuilder bytes, BitSet nulls) {
    this.bytes = bytes;
    this.nulls = nulls;
    this.column = column;
    this.holdsBytes = type() == TypeID.STRING || type() == TypeID.BINARY;
  }

  /** The same rows over other bytes. Neither may change from then on. */
  ColumnValues withBytes(ByteBuilder others) {
    ColumnValues copy = new ColumnValues(column, others, nulls);
    copy.slots = slots;
    copy.size = size;
    copy.longestValue = longestValue;
    return copy;
  }

  public void clear() {
    size = 0;
    longestValue = 0;
    bytes.clear();
    nulls.clear();
  }

  /** Makes room at once for so many more rows, and bytes of their values. */
  public void reserve(int rows, int valueBytes) {
    int length = bytes.length();
    bytes.setLength(length + valueBytes).setLength(length);
    if (slots.length < size + rows) {
      slots = Arrays.copyOf(slots, Math.max(size + rows, size + size / 2));
    }
  }

  public void add(ArrowColumn source, int row) {
    if (source.isNull(row)) {
      addNull();
    } else if (holdsBytes) {
      int length = source.length(row);
      int at = bytes.length();
      source.data().getBytes(source.start(row), bytes.setLength(at + length).array(), at, length);
      endValue(length);
    } else {
      addNumber(source.number(row));
    }
  }

  /** Some rows as a new batch. A column without a source is all null. */
  public static VectorSchemaRoot toArrow(
      List<NestedField> columns,
      List<Optional<ColumnValues>> sources,
      RoaringBitmap rows,
      BufferAllocator allocator) {
    int[] chosen = rows.toArray();
    VectorSchemaRoot copy =
        ArrowBatches.allocate(
            arrowSchema(columns),
            chosen.length,
            i ->
                sources
                    .get(i)
                    .map(all -> (double) all.valueBytes() / Math.max(1, all.size))
                    .orElse(0.0),
            allocator);
    try {
      for (int i = 0; i < sources.size(); i++) {
        FieldVector target = copy.getVector(i);
        sources.get(i).ifPresent(source -> source.copy(chosen, target));
      }
      copy.setRowCount(chosen.length);
      return copy;
    } catch (RuntimeException | OutOfMemoryError e) {
      copy.close();
      throw e;
    }
  }

  private void copy(int[] rows, FieldVector target) {
    for (int i = 0; i < rows.length; i++) {
      if (!isNull(rows[i])) {
        copy(rows[i], target, i);
      }
    }
  }

  private void copy(int row, FieldVector target, int targetRow) {
    if (target instanceof BaseVariableWidthVector values) {
      values.setSafe(targetRow, bytes(), start(row), end(row) - start(row));
    } else {
      setNumber(target, targetRow, number(row));
    }
  }

  /**
   * Sets a row of a vector whose values have a fixed size, from a number as this class keeps it.
   */
  public static void setNumber(FieldVector target, int row, long number) {
    if (target instanceof TimeStampVector times) {
      times.setSafe(row, number);
    } else if (target instanceof BigIntVector longs) {
      longs.setSafe(row, number);
    } else if (target instanceof Float8Vector doubles) {
      doubles.setSafe(row, Double.longBitsToDouble(number));
    } else {
      ((BitVector) target).setSafe(row, (int) number);
    }
  }

  public long valueBytes() {
    return holdsBytes ? bytes.length() : (long) Long.BYTES * size;
  }

  /** About the memory that this takes. */
  public long weight() {
    return 256L + bytes.array().length + (long) Long.BYTES * slots.length;
  }

  public void addNull() {
    nulls.set(size);
    addNumber(bytes.length());
  }

  public void addText(ByteBuilder text) {
    bytes.append(text);
    endValue(text.length());
  }

  private void endValue(int length) {
    longestValue = Math.max(longestValue, length);
    addNumber(bytes.length());
  }

  /** Copies a row of another column of the same type. */
  public void add(ColumnValues source, int row) {
    if (source.isNull(row)) {
      addNull();
    } else if (holdsBytes) {
      bytes.append(source.bytes(), source.start(row), source.end(row));
      endValue(source.end(row) - source.start(row));
    } else {
      addNumber(source.number(row));
    }
  }

  public void addNumber(long number) {
    if (size == slots.length) {
      slots = Arrays.copyOf(slots, Math.max(FIRST_SLOTS, 2 * size));
    }
    slots[size++] = number;
  }

  public NestedField column() {
    return column;
  }

  public TypeID type() {
    return column.type().typeId();
  }

  public int size() {
    return size;
  }

  public boolean isNull(int row) {
    return nulls.get(row);
  }

  public int nullCount(int from, int to) {
    return nulls.isEmpty() ? 0 : nulls.get(from, to).cardinality();
  }

  /** Those of some rows that are not null. */
  public RoaringBitmap present(RoaringBitmap rows) {
    return RoaringBitmap.andNot(rows, BitSetUtil.bitmapOf(nulls));
  }

  public boolean holdsBytes() {
    return holdsBytes;
  }

  public long number(int row) {
    return slots[row];
  }

  public byte[] bytes() {
    return bytes.array();
  }

  public int start(int row) {
    return row == 0 ? 0 : end(row - 1);
  }

  public int end(int row) {
    return (int) slots[row];
  }

  /** In bytes; 0 for a column whose values have a fixed size. */
  public int longestValue() {
    return longestValue;
  }

  public static Schema arrowSchema(List<NestedField> columns) {
    return new Schema(columns.stream().map(ColumnValues::arrowField).toList());
  }

  private static Field arrowField(NestedField column) {
    FieldType type =
        switch (column.type().typeId()) {
          case LONG -> FieldType.LONG;
          case DOUBLE -> FieldType.DOUBLE;
          case BOOLEAN -> FieldType.BOOL;
          case TIMESTAMP -> FieldType.DATETIME;
          case BINARY -> FieldType.BYTES;
          default -> FieldType.TEXT;
        };
    return Field.nullable(column.name(), type.arrowType());
  }
}
