package org.siglake.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.AttributeColumn;
import org.siglake.datafile.FileLayout;
import org.siglake.datafile.StoredFile;
import org.siglake.datafile.WriteOptions;
import org.siglake.datafile.accelerator.Forgery;
import org.siglake.datafile.index.FileIndexCache;
import org.siglake.datafile.index.RowIndex;
import org.siglake.datafile.write.DataFileWriter;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.mapper.RowMapper;
import org.siglake.testing.Frames;

/**
 * The input is lines of text, which are written as the rows of a data file. Its accelerators must
 * then rule out no row that has a word, and be sure of none that lacks it.
 *
 * <p>After a {@code #}, it is edits to one accelerator of a fixed file, or to their directory.
 * Behind a checksum that no longer fits, all of that must still hold. With the checksum made right
 * the edited part may lie, but must neither throw nor name rows that the file cannot have.
 */
final class AcceleratorTarget extends Target {
  private static final int MAX_LINES = 200;
  private static final DocMapping MAPPING =
      Mapped.mapping(
          """
          {"timestamp_field": "timestamp", "tag_fields": ["level"], "field_mappings": [
            {"name": "timestamp", "type": "datetime", "required": true},
            {"name": "message", "type": "text"},
            {"name": "note", "type": "text", "tokenizer": "stem"},
            {"name": "level", "type": "text", "tokenizer": "raw"}]}
          """);
  private static final Schema SCHEMA =
      new Schema(
          NestedField.required(1, "timestamp", Types.TimestampType.withZone()),
          NestedField.optional(2, "message", Types.StringType.get()),
          NestedField.optional(3, "note", Types.StringType.get()),
          NestedField.optional(4, "level", Types.StringType.get()),
          NestedField.optional(5, "attributes", Types.StringType.get()));
  private static final FileLayout LAYOUT =
      new FileLayout(
          SCHEMA,
          PartitionSpec.builderFor(SCHEMA).day("timestamp").build(),
          SortOrder.builderFor(SCHEMA).asc("timestamp").build(),
          MetricsConfig.getDefault(),
          MAPPING,
          List.of());

  /** Some words are in many rows, some in a few and some in one, as each is stored differently. */
  private static final List<String> FIXED_LINES =
      IntStream.range(0, 64)
          .mapToObj(row -> row == 9 ? "échec" : row % 30 == 1 ? "failing disks" : "ok " + row % 2)
          .toList();

  private final RowMapper mapper = Mapped.mapper(MAPPING);
  private final InMemoryFileIO files = new InMemoryFileIO();
  private final ReferenceIndex fixedRows = new ReferenceIndex(FIXED_LINES);
  private final DataFile fixed;
  private final Forgery forgery;

  AcceleratorTarget() throws IOException {
    fixed = write(FIXED_LINES);
    try (InputStream bytes = files.newInputFile(fixed.location()).newStream()) {
      forgery = new Forgery(bytes.readAllBytes());
    }
    // Or no edit would ever be read.
    RowIndex unedited = open(forgery.withDirectory(Forgery.Layer.PLAIN, same -> same));
    assertThat(
            unedited
                .withTerm(2, "disks", RoaringBitmap.bitmapOfRange(0, FIXED_LINES.size()))
                .certain())
        .containsExactly(1, 31, 61);
  }

  @Override
  void check(byte[] input) throws IOException {
    if (input.length > 0 && input[0] == '#') {
      checkEdits(new Choices(Arrays.copyOfRange(input, 1, input.length)), input.length);
      return;
    }
    List<String> lines =
        Stream.of(new String(input, UTF_8).split("\n", -1)).limit(MAX_LINES).toList();
    DataFile file = write(lines);
    RowIndex index = open(file);
    assertThat(new StoredFile(files, file).search())
        .isEqualTo(WriteOptions.Search.FILTERS_AND_INVERTED_INDEX);
    ReferenceIndex rows = new ReferenceIndex(lines);
    SCHEMA.columns().forEach(column -> rows.checkTruthful(index, column));
    files.deleteFile(file.location());
  }

  private void checkEdits(Choices choices, int inputLength) throws IOException {
    Forgery.Layer layer = choices.oneOf(List.of(Forgery.Layer.values()));
    int part = choices.below(forgery.columns().size() + 1);
    boolean inDirectory = part == forgery.columns().size();
    UnaryOperator<byte[]> edits =
        original -> {
          byte[] edited = original;
          while (choices.hasMore()) {
            edited = choices.edit(edited);
          }
          return edited;
        };
    byte[] bytes =
        inDirectory
            ? forgery.withDirectory(layer, edits)
            : forgery.withAccelerator(part, inputLength, layer, edits);
    RowIndex index = open(bytes);
    index.columnFor("detail").ifPresent(AttributeColumn::field);

    for (NestedField column : SCHEMA.columns()) {
      boolean edited = inDirectory || forgery.columns().get(part) == column.fieldId();
      if (edited && layer != Forgery.Layer.STORED) {
        fixedRows.checkPlausible(index, column);
      } else {
        fixedRows.checkTruthful(index, column);
      }
    }
  }

  private RowIndex open(byte[] forged) {
    files.addFile(fixed.location(), forged);
    return open(
        DataFiles.builder(LAYOUT.partitioning())
            .copy(fixed)
            .withFileSizeInBytes(forged.length)
            .build());
  }

  private RowIndex open(DataFile file) {
    return new FileIndexCache(files, 1 << 20).find(file).orElseThrow();
  }

  /** Each line is a row's value in every column, and an empty one is null. */
  private DataFile write(List<String> lines) throws IOException {
    List<String> documents = new ArrayList<>();
    for (String line : lines) {
      var document =
          ReferenceJson.NODES.objectNode().put("timestamp", 1_790_000_000 + documents.size());
      if (!line.isEmpty()) {
        Stream.of("message", "note", "level", "detail").forEach(key -> document.put(key, line));
      }
      documents.add(document.toString());
    }
    WriteOptions options =
        new WriteOptions(
            WriteOptions.Search.FILTERS_AND_INVERTED_INDEX,
            WriteOptions.Effort.QUICK,
            Long.MAX_VALUE,
            false,
            32);
    try (BufferAllocator allocator = new RootAllocator();
        DataFileWriter writer =
            new DataFileWriter(LAYOUT, options, files, "fuzz", Clock.systemUTC())) {
      writer.add(mapper.map(Frames.of(documents), allocator).columns());
      return writer.flush().get(0);
    }
  }

  @Override
  public void close() {
    files.close();
  }
}
