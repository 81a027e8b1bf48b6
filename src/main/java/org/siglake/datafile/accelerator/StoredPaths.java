package org.siglake.datafile.accelerator;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.lucene.store.ByteArrayDataInput;
import org.siglake.bytes.ByteBuilder;
import org.siglake.datafile.column.ColumnValues;
import org.siglake.datafile.parquet.RangeReader;
import org.siglake.json.PathCounter;
import org.siglake.json.PathCounts;
import org.siglake.mapping.DocMapping;

/**
 * The {@link PathCounts} of a column of JSON, for a row group or for a whole file of several. It is
 * one compressed {@linkplain ChecksummedBlocks piece}: the number of unlisted beginnings and each
 * of those, and then each path with its rows and the bits of its types. A text comes after its
 * length, and numbers are Lucene's varints.
 */
public record StoredPaths(PathCounts counts) implements Cacheable {
  public static final String KIND = "paths.v1";

  /** It is listed under the first row group. */
  public static final String FILE_KIND = "file-paths.v1";

  public static final int MAX_FILE_PATHS = 4096;

  private static final PathCounter.Limits LIMITS = new PathCounter.Limits(1024, 2048, 256);

  /** Whether a kind is one of these, which do not depend on how text is split into tokens. */
  public static boolean isKind(String kind) {
    return kind.equals(KIND) || kind.equals(FILE_KIND);
  }

  public static PathCounter newCounter() {
    return new PathCounter(LIMITS, path -> true);
  }

  public static PathCounts count(ColumnValues json) {
    PathCounter counter = newCounter();
    for (int row = 0; row < json.size(); row++) {
      addRow(counter, json.column(), json.bytes(), json.start(row), json.end(row));
    }
    return counter.counts();
  }

  /** The paths of any column but the attributes begin with its name. */
  public static void addRow(
      PathCounter counter, NestedField column, byte[] json, int start, int end) {
    counter.nextRow();
    if (column.name().equals(DocMapping.ATTRIBUTES)) {
      counter.addAttributes(json, start, end);
    } else {
      counter.addJson(column.name(), json, start, end);
    }
  }

  @Override
  public int weight() {
    return counts.weight();
  }

  Accelerator.Built build(String kind) {
    ByteBuilder piece = new ByteBuilder().appendVarint(counts.unlisted().size());
    counts.unlisted().stream()
        .sorted()
        .forEach(beginning -> ChecksummedBlocks.appendText(piece, beginning));
    counts
        .byPath()
        .forEach(
            (path, count) ->
                ChecksummedBlocks.appendText(piece, path)
                    .appendVarint(count.rows())
                    .appendVarint(count.typeBits()));
    return Accelerator.Built.compressed(kind, piece);
  }

  public static StoredPaths read(Accelerator paths, int rows, RangeReader file) throws IOException {
    ByteArrayDataInput input =
        new ByteArrayDataInput(ChecksummedBlocks.decompress(paths.read(0, file)));
    Set<String> unlisted = new HashSet<>();
    for (int left = ChecksummedBlocks.readLength(input); left > 0; left--) {
      unlisted.add(ChecksummedBlocks.readText(input));
    }
    Map<String, PathCounts.Count> byPath = new HashMap<>();
    while (!input.eof()) {
      String path = ChecksummedBlocks.readText(input);
      PathCounts.Count count = new PathCounts.Count(input.readVLong(), input.readVInt());
      if (count.rows() <= 0 || count.rows() > rows) {
        throw new IOException("The counts of a column's paths do not fit its rows");
      }
      byPath.put(path, count);
    }
    return new StoredPaths(new PathCounts(byPath, unlisted));
  }
}
