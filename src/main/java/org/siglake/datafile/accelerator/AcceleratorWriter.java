package org.siglake.datafile.accelerator;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.datafile.AttributeColumn;
import org.siglake.datafile.WriteOptions;
import org.siglake.datafile.parquet.ColumnChunkWriter;
import org.siglake.json.PathCounts;
import org.siglake.mapping.DocMapping;
import org.siglake.tokenizer.TokenScanner;

/** Writes the accelerators of one file after their row groups, and lists them. Not thread-safe. */
public final class AcceleratorWriter {
  private final DocMapping mapping;
  private final WriteOptions options;
  private final PositionOutputStream file;
  private final TokenScanner scanner = new TokenScanner();
  private final List<Accelerator> written = new ArrayList<>();
  private final Map<Integer, PathCounts> filePaths = new TreeMap<>();
  private boolean severalRowGroups;

  public AcceleratorWriter(DocMapping mapping, WriteOptions options, PositionOutputStream file) {
    this.mapping = mapping;
    this.options = options;
    this.file = file;
  }

  /** For a column of the next row group. */
  public ColumnIndexer newIndexer(NestedField column) {
    return new ColumnIndexer(column, mapping, options, scanner);
  }

  /** Call it once the row group's pages are in the file. */
  public void write(int rowGroup, ColumnIndexer column, ColumnChunkWriter chunk)
      throws IOException {
    severalRowGroups |= rowGroup > 0;
    for (Accelerator.Built built : column.build(chunk)) {
      write(rowGroup, column.fieldId(), built);
    }
    PathCounts paths = column.paths().orElse(null);
    if (paths != null) {
      write(rowGroup, column.fieldId(), new StoredPaths(paths).build(StoredPaths.KIND));
      filePaths.merge(
          column.fieldId(),
          paths,
          (earlier, next) -> PathCounts.sum(List.of(earlier, next), StoredPaths.MAX_FILE_PATHS));
    }
  }

  /** Returns the entries for the footer. */
  public Map<String, String> finish(List<AttributeColumn> attributeColumns) throws IOException {
    // The paths of a file's only row group serve as its own.
    if (severalRowGroups) {
      for (Map.Entry<Integer, PathCounts> paths : filePaths.entrySet()) {
        write(0, paths.getKey(), new StoredPaths(paths.getValue()).build(StoredPaths.FILE_KIND));
      }
    }
    int javaVersion = scanner.dependsOnUnicodeVersion() ? Runtime.version().feature() : 0;
    return new AcceleratorDirectory(options.search(), javaVersion, attributeColumns, written)
        .write(file);
  }

  private void write(int rowGroup, int fieldId, Accelerator.Built built) throws IOException {
    List<byte[]> pieces = built.pieces();
    int[] sizes = pieces.stream().mapToInt(piece -> piece.length).toArray();
    written.add(
        new Accelerator(built.kind(), rowGroup, fieldId, file.getPos(), sizes.length, sizes));
    for (byte[] piece : pieces) {
      file.write(piece);
    }
  }
}
