package org.siglake.datafile.accelerator;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.io.PositionOutputStream;
import org.jspecify.annotations.Nullable;
import org.siglake.datafile.AttributeColumn;
import org.siglake.datafile.WriteOptions;
import org.siglake.datafile.parquet.ColumnValues;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.FieldType;
import org.siglake.tokenizer.TokenScanner;
import org.siglake.tokenizer.Tokenizer;

/** Builds the accelerators of one file, and writes them after their row groups. Not thread-safe. */
public final class AcceleratorWriter {
  private final DocMapping mapping;
  private final WriteOptions.Search search;
  private final long maxTermBytes;
  private final PositionOutputStream file;
  private final PathWriter paths;
  private final TokenScanner scanner = new TokenScanner();
  private final List<Waiting> waiting = new ArrayList<>();
  private final List<Accelerator> written = new ArrayList<>();
  private int rowGroup;

  private record Waiting(int fieldId, Accelerator.Built built) {}

  public AcceleratorWriter(DocMapping mapping, WriteOptions options, PositionOutputStream file) {
    this.mapping = mapping;
    this.search = options.search();
    this.maxTermBytes = options.maxTermBytes();
    this.file = file;
    this.paths = new PathWriter(mapping);
  }

  /** Takes a column, and its counts if it has few values. */
  public void add(ColumnValues values, @Nullable GroupCounts counts) throws IOException {
    String name = values.column().name();
    Optional<FieldMapping> field = mapping.field(name);
    boolean attributes = name.equals(DocMapping.ATTRIBUTES);
    boolean text = field.filter(declared -> declared.type() == FieldType.TEXT).isPresent();
    boolean prose = text && mapping.tokenizer(name) != Tokenizer.RAW;

    List<Accelerator.Built> built = new ArrayList<>();
    if (counts != null && mapping.isCounted(name)) {
      built.add(counts.build());
    }
    // Counts name every value, which is more than a bloom could tell.
    boolean searchable = prose || attributes || (text && built.isEmpty());
    if (searchable && search != WriteOptions.Search.NOTHING) {
      boolean inverted = prose && search == WriteOptions.Search.FILTERS_AND_INVERTED_INDEX;
      TermDictionary terms =
          new TermDictionary(values.size(), mapping.tokenizer(name), inverted, maxTermBytes);
      if (terms.addAll(values, attributes ? scanner::scanJson : scanner::scan)) {
        built.add(TokenBloom.build(terms));
        built.add(terms.trigrams().build());
        if (inverted) {
          built.add(InvertedIndex.build(terms));
        }
      }
    }
    paths.add(values).ifPresent(built::add);
    built.forEach(accelerator -> waiting.add(new Waiting(values.column().fieldId(), accelerator)));
  }

  public void endRowGroup() throws IOException {
    writeWaiting(rowGroup++);
  }

  private void writeWaiting(int group) throws IOException {
    for (Waiting next : waiting) {
      List<byte[]> pieces = next.built().pieces();
      int[] sizes = pieces.stream().mapToInt(piece -> piece.length).toArray();
      boolean uniform = Arrays.stream(sizes).allMatch(size -> size == sizes[0]);
      written.add(
          new Accelerator(
              next.built().kind(),
              group,
              next.fieldId(),
              file.getPos(),
              pieces.size(),
              uniform ? new int[] {sizes[0]} : sizes));
      for (byte[] piece : pieces) {
        file.write(piece);
      }
    }
    waiting.clear();
  }

  /** Returns the entries for the footer. */
  public Map<String, String> finish(List<AttributeColumn> attributeColumns) throws IOException {
    paths.finish().forEach((fieldId, built) -> waiting.add(new Waiting(fieldId, built)));
    writeWaiting(0);
    int javaVersion = scanner.dependsOnUnicodeVersion() ? Runtime.version().feature() : 0;
    return new AcceleratorDirectory(search, javaVersion, attributeColumns, written).write(file);
  }
}
