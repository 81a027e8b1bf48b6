package org.siglake.datafile.accelerator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.lucene.store.ByteArrayDataInput;
import org.siglake.bytes.ByteBuilder;
import org.siglake.datafile.column.ColumnDictionary;
import org.siglake.datafile.column.ColumnSlice;
import org.siglake.datafile.column.ColumnValues;
import org.siglake.datafile.parquet.RangeReader;

/**
 * How many rows of a row group have each value of a column that has few. It is one compressed
 * {@linkplain ChecksummedBlocks piece}: each value as text after its length, and then its count.
 * The other rows are null. Numbers are Lucene's varints.
 */
public record GroupCounts(Map<String, Integer> byValue) implements Cacheable {
  public static final String KIND = "counts.v1";

  public static final int MAX_VALUES = 4096;
  private static final int MAX_VALUE_BYTES = 256;
  private static final Set<TypeID> COUNTED = EnumSet.of(TypeID.STRING, TypeID.LONG, TypeID.BOOLEAN);

  @Override
  public int weight() {
    return 128 + byValue.keySet().stream().mapToInt(value -> 96 + value.length()).sum();
  }

  /** Nothing if the values are too many, too long, or of a type that is not counted. */
  public static Optional<GroupCounts> of(ColumnDictionary distinct) {
    ColumnValues values = distinct.entries();
    if (!fit(distinct)) {
      return Optional.empty();
    }
    Map<String, Integer> byValue = new LinkedHashMap<>();
    for (int entry = 0; entry < values.size(); entry++) {
      byValue.put(asText(values, entry), distinct.count(entry));
    }
    return Optional.of(new GroupCounts(Collections.unmodifiableMap(byValue)));
  }

  public static Optional<GroupCounts> of(ColumnValues values) {
    ColumnDictionary distinct = new ColumnDictionary(values.column());
    return distinct.add(ColumnSlice.of(values)).flatMap(codes -> of(distinct));
  }

  public static boolean fit(ColumnDictionary distinct) {
    ColumnValues values = distinct.entries();
    // Ids would take as much room again, and tell no more than their tokens do.
    return COUNTED.contains(values.type())
        && values.longestValue() <= MAX_VALUE_BYTES
        && values.size() <= (distinct.repeats() ? MAX_VALUES : MAX_VALUES / 4);
  }

  Accelerator.Built build() {
    ByteBuilder piece = new ByteBuilder();
    byValue.forEach(
        (value, count) -> ChecksummedBlocks.appendText(piece, value).appendVarint(count));
    return Accelerator.Built.compressed(KIND, piece);
  }

  public static GroupCounts read(Accelerator counts, int rows, RangeReader file)
      throws IOException {
    ByteArrayDataInput input =
        new ByteArrayDataInput(ChecksummedBlocks.decompress(counts.read(0, file)));
    Map<String, Integer> byValue = new HashMap<>();
    int uncounted = rows;
    while (!input.eof()) {
      String value = ChecksummedBlocks.readText(input);
      int count = input.readVInt();
      if (count <= 0 || count > uncounted) {
        throw new IOException("The counts of a column do not fit its rows");
      }
      uncounted -= count;
      byValue.put(value, count);
    }
    return new GroupCounts(Collections.unmodifiableMap(byValue));
  }

  /** A value that is not null, as counts name it. */
  public static String asText(ColumnValues values, int row) {
    return values.holdsBytes()
        ? new String(values.bytes(), values.start(row), values.end(row) - values.start(row), UTF_8)
        : asText(values.number(row), values.type());
  }

  public static String asText(long number, TypeID type) {
    return type == TypeID.BOOLEAN ? Boolean.toString(number == 1) : Long.toString(number);
  }
}
