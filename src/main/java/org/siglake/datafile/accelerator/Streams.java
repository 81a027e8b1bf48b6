package org.siglake.datafile.accelerator;

import java.util.Arrays;
import java.util.Set;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.bytes.ByteBuilder;
import org.siglake.datafile.column.ColumnValues;
import org.siglake.datafile.column.DictionaryBuilder;
import org.siglake.json.MemberSplitter;

/**
 * Splits the attributes of a row group's rows in two: those of the row's stream, such as a pod's
 * metadata, and its own. Each part is a JSON object, and each path lies in one of them. Whatever is
 * made of a stream's attributes is made once, however many rows it has. Not thread-safe.
 */
public final class Streams {
  private final Set<String> families;
  private final MemberSplitter splitter;
  private final MemberSplitter.Visitor sorter = this::sort;
  private final DictionaryBuilder table = new DictionaryBuilder();
  private final ByteBuilder shared = new ByteBuilder();
  private final ByteBuilder own = new ByteBuilder();
  private final ColumnValues rest;
  private int[] rowCounts = new int[0];
  private byte[] json = new byte[0];

  /**
   * Some rows, valid until the next are split.
   *
   * @param streams the number of each row's stream, from 0
   * @param firstNew the number from which on the streams are new in the row group
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Split(ColumnValues own, int[] streams, int firstNew) {}

  /** Takes the {@linkplain MemberSplitter families} of the attributes that make a stream. */
  public Streams(NestedField attributes, Set<String> families) {
    this.families = families;
    this.splitter = new MemberSplitter(families::contains);
    this.rest = new ColumnValues(attributes);
  }

  public Split split(ColumnValues attributes) {
    Split split = new Split(rest, new int[attributes.size()], table.size());
    if (families.isEmpty()) {
      return new Split(attributes, split.streams(), 0);
    }
    rest.clear();
    json = attributes.bytes();
    for (int row = 0; row < attributes.size(); row++) {
      split.streams()[row] = split(attributes.start(row), attributes.end(row));
    }
    return split;
  }

  /** Whether an attribute belongs to the streams. */
  public boolean has(String path) {
    return families.contains(MemberSplitter.family(path));
  }

  /** The attributes of each stream so far, by its number. */
  public DictionaryBuilder attributes() {
    return table;
  }

  int rows(int stream) {
    return rowCounts[stream];
  }

  private int split(int start, int end) {
    shared.clear();
    own.clear();
    splitter.split(json, start, end, sorter);
    if (own.isEmpty()) {
      rest.addNull();
    } else {
      rest.addText(own.append('}'));
    }
    (shared.isEmpty() ? shared.append('{') : shared).append('}');
    int stream = table.of(shared.array(), 0, shared.length());
    if (stream == rowCounts.length) {
      rowCounts = Arrays.copyOf(rowCounts, 2 * stream + 1);
    }
    rowCounts[stream]++;
    return stream;
  }

  private void sort(String family, boolean chosen, int start, int end) {
    ByteBuilder part = chosen ? shared : own;
    part.append(part.isEmpty() ? '{' : ',').append(json, start, end);
  }
}
