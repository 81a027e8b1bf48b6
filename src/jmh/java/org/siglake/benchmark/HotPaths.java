package org.siglake.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types.NestedField;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.bytes.ByteBuilder;
import org.siglake.compaction.Pipeline;
import org.siglake.datafile.FileLayout;
import org.siglake.datafile.HiddenValues;
import org.siglake.datafile.WriteOptions;
import org.siglake.datafile.index.FileIndexCache;
import org.siglake.datafile.index.RowIndex;
import org.siglake.datafile.index.RowMatches;
import org.siglake.datafile.write.DataFileRewriter;
import org.siglake.datafile.write.DataFileWriter;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.MappingSettings;
import org.siglake.mapping.frame.DocumentEncoder;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.mapping.mapper.MappedRows;
import org.siglake.mapping.mapper.RowMapper;
import org.siglake.mapping.sender.LevelDetector;
import org.siglake.platform.MemoryBudget;
import org.siglake.storage.LocalDisk;
import org.siglake.table.TableSettings;
import org.siglake.table.TableState;
import org.siglake.testing.TestSettings;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.unit.DataSize;

/** What each step of a row costs, and each look-up in the accelerators of one row group. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 4, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(
    value = 1,
    jvmArgs = {
      "--add-opens=java.base/java.nio=ALL-UNNAMED",
      "-Darrow.enable_unsafe_memory_access=true"
    })
public class HotPaths {
  private static final int ROWS = 20_000;
  private static final MemoryBudget MEMORY = new MemoryBudget(DataSize.ofGigabytes(4));

  @Param({"KUBERNETES", "FLAT"})
  public String corpus;

  private final DocMapping mapping = BuiltInTables.EVENTS.docMapping();
  private final TableSettings settings = TestSettings.of(TableSettings.class);
  private final BufferAllocator allocator = new RootAllocator();

  private final List<ByteBuilder> documents = new ArrayList<>();
  private final RoaringBitmap allRows = RoaringBitmap.bitmapOfRange(0, ROWS);
  private Path directory;
  private Pipeline pipeline;
  private FileIO files;
  private String folder;
  private FileLayout layout;
  private List<FramePayload> frames;
  private DataFile file;
  private RowIndex index;

  @Setup
  public void prepare() throws IOException {
    directory = Files.createTempDirectory("siglake-jmh");
    pipeline = new Pipeline(directory, new LocalDisk());
    TableState table = pipeline.view(IndexId.EVENTS).table();
    files = pipeline.warehouse;
    folder = table.location() + "/data";
    layout = table.fileLayout();
    Dataset dataset = new Dataset(Corpus.valueOf(corpus), 5_000_000, 1, 1);
    for (int batch = 0; documents.size() < ROWS; batch++) {
      new String(BodyFormat.BULK.encode(dataset.batch(batch)), UTF_8)
          .lines()
          .filter(line -> !BodyFormat.BULK_ACTION.startsWith(line))
          .forEach(line -> documents.add(new ByteBuilder().append(line)));
    }
    frames = encodeFrames();
    file = write();
    index = new FileIndexCache(files, MEMORY.heapBytes()).find(file).orElseThrow();
  }

  @TearDown
  public void close() throws IOException {
    allocator.close();
    pipeline.close();
    FileSystemUtils.deleteRecursively(directory);
  }

  @Benchmark
  @OperationsPerInvocation(ROWS)
  public List<FramePayload> encodeFrames() {
    List<FramePayload> encoded = new ArrayList<>();
    try (DocumentEncoder encoder = new DocumentEncoder(allocator, encoded::add)) {
      documents.forEach(document -> encoder.add(0, document));
      encoder.flush();
    }
    return encoded;
  }

  @Benchmark
  @OperationsPerInvocation(ROWS)
  public void mapRows() {
    map(VectorSchemaRoot::close);
  }

  @Benchmark
  @OperationsPerInvocation(ROWS)
  public void mapAndWriteRows() throws IOException {
    files.deleteFile(write().location());
  }

  @Benchmark
  @OperationsPerInvocation(ROWS)
  public void mergeRows() throws IOException {
    DataFileRewriter rewriter =
        new DataFileRewriter(layout, settings.forRewrite(MEMORY), files, folder, any -> 0);
    rewriter
        .rewrite(
            List.of(DataFileRewriter.Input.whole(file)), DataFileRewriter.Outputs.ONE, () -> {})
        .forEach(rewriter::discard);
  }

  @Benchmark
  public RowMatches findWord() {
    return index.withTerm(field("raw").fieldId(), "timeout", allRows);
  }

  @Benchmark
  public RowMatches findPhrase() {
    return index.withPhrase(field("raw").fieldId(), List.of("connection", "reset"), allRows);
  }

  @Benchmark
  public RowMatches ruleOutId() {
    return index.withToken(field(DocMapping.ATTRIBUTES).fieldId(), "0123456789abcdef", allRows);
  }

  private NestedField field(String name) {
    return layout.schema().findField(name);
  }

  private void map(Consumer<VectorSchemaRoot> batches) {
    RowMapper mapper = new RowMapper(mapping, new MappingSettings(false));
    LevelDetector levels = new LevelDetector(mapping);
    for (FramePayload frame : frames) {
      MappedRows mapped = mapper.map(List.of(frame), allocator);
      batches.accept(
          HiddenValues.addTo(mapped, new long[frame.count()], levels, allocator).columns());
    }
  }

  private DataFile write() throws IOException {
    WriteOptions options = settings.forFlush(BuiltInTables.EVENTS, MEMORY);
    try (DataFileWriter writer =
        new DataFileWriter(layout, options, files, folder, Clock.systemUTC())) {
      map(writer::add);
      return writer.flush().get(0);
    }
  }
}
