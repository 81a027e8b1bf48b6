package org.siglake.datafile;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.store.ByteBuffersDataOutput;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.BytesRefHash;

/**
 * How many rows of a row group have each value of a column that has few. It is one compressed
 * {@linkplain Pieces piece}: each value as text after its length, and then its count. The other
 * rows are null. Numbers are Lucene's varints.
 */
record GroupCounts(Map<String, Integer> byValue) implements FileIndexes.Part {
  static final String KIND = "counts.v1";

  private static final int MAX_VALUES = 1024;
  private static final int MAX_VALUE_BYTES = 256;
  private static final Set<TypeID> COUNTED = EnumSet.of(TypeID.STRING, TypeID.LONG, TypeID.BOOLEAN);

  @Override
  public int weight() {
    return 128 + byValue.keySet().stream().mapToInt(value -> 96 + value.length()).sum();
  }

  static Optional<Accelerator.Built> build(ColumnValues values) throws IOException {
    if (!COUNTED.contains(values.type()) || values.longestValue() > MAX_VALUE_BYTES) {
      return Optional.empty();
    }
    BytesRefHash distinct = new BytesRefHash();
    BytesRef key = new BytesRef();
    ByteBuffer number = ByteBuffer.allocate(Long.BYTES);
    boolean text = values.type() == TypeID.STRING;
    int[] counts = new int[MAX_VALUES];
    for (int row = 0; row < values.size(); row++) {
      if (values.isNull(row)) {
        continue;
      }
      key.bytes = text ? values.bytes() : number.putLong(0, values.number(row)).array();
      key.offset = text ? values.start(row) : 0;
      key.length = text ? values.end(row) - key.offset : Long.BYTES;
      int added = distinct.add(key);
      if (added == MAX_VALUES) {
        return Optional.empty();
      }
      counts[added < 0 ? -added - 1 : added]++;
    }
    ByteBuffersDataOutput piece = new ByteBuffersDataOutput();
    for (int value = 0; value < distinct.size(); value++) {
      piece.writeString(asText(distinct.get(value, key), values.type()));
      piece.writeVInt(counts[value]);
    }
    return Optional.of(new Accelerator.Built(KIND, List.of(Pieces.compress(piece.toArrayCopy()))));
  }

  static GroupCounts read(Accelerator counts, FileRanges file) throws IOException {
    ByteArrayDataInput input = new ByteArrayDataInput(Pieces.decompress(counts.read(0, file)));
    Map<String, Integer> byValue = new HashMap<>();
    while (!input.eof()) {
      byValue.put(input.readString(), input.readVInt());
    }
    return new GroupCounts(Collections.unmodifiableMap(byValue));
  }

  private static String asText(BytesRef key, TypeID type) {
    if (type == TypeID.STRING) {
      return key.utf8ToString();
    }
    long number = ByteBuffer.wrap(key.bytes).getLong(key.offset);
    return type == TypeID.LONG ? Long.toString(number) : Boolean.toString(number == 1);
  }
}
