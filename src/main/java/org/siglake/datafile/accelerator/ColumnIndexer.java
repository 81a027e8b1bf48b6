package org.siglake.datafile.accelerator;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.siglake.datafile.WriteOptions;
import org.siglake.datafile.column.ColumnValues;
import org.siglake.datafile.column.DictionaryBuilder;
import org.siglake.datafile.parquet.ColumnChunkWriter;
import org.siglake.json.PathCounter;
import org.siglake.json.PathCounts;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldType;
import org.siglake.tokenizer.TokenScanner;
import org.siglake.tokenizer.Tokenizer;

/** Builds the accelerators of one column of one row group, a slice at a time. Not thread-safe. */
public final class ColumnIndexer {
  private final NestedField column;
  private final boolean counted;
  private final @Nullable PathCounter paths;
  private final @Nullable TextIndexer tokens;

  /** Whether it is a text that is matched whole, whose counts tell more than its tokens could. */
  private final boolean whole;

  /** How many values the rows have whose tokens were left out while the counts would do. */
  private int skippedEntries;

  ColumnIndexer(
      NestedField column, DocMapping mapping, WriteOptions options, TokenScanner scanner) {
    String name = column.name();
    boolean text = mapping.declares(name, FieldType.TEXT);
    this.column = column;
    this.counted = mapping.isCounted(name);
    this.whole = text && mapping.tokenizer(name) == Tokenizer.RAW;
    this.paths = mapping.holdsJson(name) ? StoredPaths.newCounter() : null;
    boolean inverted =
        text && !whole && options.search() == WriteOptions.Search.FILTERS_AND_INVERTED_INDEX;
    this.tokens =
        (text || name.equals(DocMapping.ATTRIBUTES))
                && options.search() != WriteOptions.Search.NOTHING
            ? new TextIndexer(
                scanner,
                mapping.tokenizer(name),
                inverted ? new PatternIndex() : null,
                options.maxTermBytes())
            : null;
  }

  /** Takes the rows that have just been added to a chunk, of any column but the attributes. */
  public void add(ColumnValues values, ColumnChunkWriter chunk) {
    countPaths(values);
    if (tokens == null) {
      return;
    }
    if (whole && chunk.few().filter(GroupCounts::fit).isPresent()) {
      tokens.skip(values.size());
      skippedEntries = chunk.entries().size();
    } else {
      tokens.addText(values);
    }
  }

  public void addAttributes(Streams.Split attributes, Streams streams) {
    countPaths(attributes.own());
    if (tokens != null) {
      tokens.addAttributes(attributes, streams);
    }
  }

  /** Counts the paths of the streams, once no more rows are to come. */
  public void endAttributes(Streams streams) {
    DictionaryBuilder shared = streams.attributes();
    for (int stream = 0; stream < shared.size(); stream++) {
      requireNonNull(paths).nextRows(streams.rows(stream));
      paths.addAttributes(shared.bytes(), shared.start(stream), shared.end(stream));
    }
  }

  /** About the memory that grows with the rows. */
  public long heldBytes() {
    return tokens == null ? 0 : tokens.heldBytes();
  }

  int fieldId() {
    return column.fieldId();
  }

  Optional<PathCounts> paths() {
    return Optional.ofNullable(paths).map(PathCounter::counts);
  }

  /** All but the paths. */
  List<Accelerator.Built> build(ColumnChunkWriter chunk) {
    List<Accelerator.Built> built = new ArrayList<>();
    chunk
        .few()
        .filter(few -> counted)
        .flatMap(GroupCounts::of)
        .map(GroupCounts::build)
        .ifPresent(built::add);
    if (tokens != null && (!whole || built.isEmpty())) {
      tokens.addToEveryBlock(chunk.entries(), skippedEntries);
      built.addAll(tokens.build());
    }
    return built;
  }

  private void countPaths(ColumnValues json) {
    for (int row = 0; paths != null && row < json.size(); row++) {
      StoredPaths.addRow(paths, column, json.bytes(), json.start(row), json.end(row));
    }
  }
}
