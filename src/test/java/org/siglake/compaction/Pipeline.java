package org.siglake.compaction;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.siglake.catalog.DroppedIndexes;
import org.siglake.catalog.IndexManagement;
import org.siglake.catalog.Indexes;
import org.siglake.catalog.Lanes;
import org.siglake.catalog.Rejects;
import org.siglake.catalog.WalBinding;
import org.siglake.compaction.drain.Compactor;
import org.siglake.datafile.BatchReader;
import org.siglake.freshness.FreshnessSettings;
import org.siglake.freshness.PinnedViews;
import org.siglake.freshness.TableView;
import org.siglake.freshness.TableViews;
import org.siglake.freshness.WalAccess;
import org.siglake.freshness.WalBuffer;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.MappingSettings;
import org.siglake.mapping.TimeRange;
import org.siglake.platform.MemoryBudget;
import org.siglake.storage.Disk;
import org.siglake.storage.LocalDisk;
import org.siglake.storage.database.CatalogDatabase;
import org.siglake.storage.database.Claims;
import org.siglake.storage.warehouse.RecordStore;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.table.SchemaMigrations;
import org.siglake.table.TableEdits;
import org.siglake.table.TableSettings;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.table.commit.TableWriter;
import org.siglake.table.files.TableFiles;
import org.siglake.templates.TemplateSettings;
import org.siglake.templates.Templates;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.DuckDb;
import org.siglake.testing.FileTree;
import org.siglake.testing.FlakyDatabase;
import org.siglake.testing.Frames;
import org.siglake.testing.SteppingClock;
import org.siglake.testing.TestSettings;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.siglake.wal.WalSettings;
import org.siglake.wal.cleanup.DiskFloor;
import org.siglake.wal.cleanup.SegmentHolds;
import org.siglake.wal.dedup.DedupCache;
import org.siglake.wal.dedup.DeduplicatingWriter;
import org.siglake.wal.write.Urgency;
import org.siglake.wal.write.WalRecovery;
import org.siglake.wal.write.WalWriter;
import org.springframework.util.unit.DataSize;

/**
 * The WAL, the drain and the query's view of one process, on a disk and a catalog that can fail.
 */
public final class Pipeline implements AutoCloseable {
  public static final Lane LANE = new Lane(TenantId.DEFAULT, new IndexId("app"));
  static final Duration MAX_AGE = Duration.ofSeconds(10);

  /** A document without "n" is rejected. */
  public static final IndexConfig CONFIG =
      ConfigJson.read(
          """
          {"index_id": "app", "doc_mapping": {"timestamp_field": "timestamp", "field_mappings": [
            {"name": "timestamp", "type": "datetime", "required": true},
            {"name": "n", "type": "long", "required": true},
            {"name": "timestamp_ns", "type": "long"}]}}
          """
              .getBytes(UTF_8),
          IndexConfig.class);

  private static final MappingSettings MAPPING = new MappingSettings(false);
  private static final MemoryBudget MEMORY = new MemoryBudget(MemoryBudget.MINIMUM);

  final Path walDirectory;
  public final SteppingClock clock = new SteppingClock();
  public final MeterRegistry metrics = new SimpleMeterRegistry();
  public final FlakyDatabase database;
  public final Warehouse warehouse;
  public final Wal wal;
  public final Tables tables;
  public final TableEdits edits;
  public final SchemaMigrations migrations;
  public final TableWriter tableWriter;
  public final Indexes indexes;
  public final IndexManagement management;
  final Lanes lanes;
  final WalWriter writer;
  final WalBuffer buffer;
  final TableViews views;

  final DedupCache keys;
  final DeduplicatingWriter deduplicating;
  public final DiskFloor floor;
  private final Rejects rejects;
  private final HikariDataSource pool;

  /** The disk covers {@code files} within the directory; the catalog lies beside that. */
  public Pipeline(Path directory, Disk disk) throws IOException {
    walDirectory = directory.resolve("files/wal");
    warehouse = new Warehouse(disk, directory.resolve("files/warehouse"));
    wal = new Wal(disk, walDirectory);
    new WalRecovery(wal, clock).run();
    WalSettings settings =
        TestSettings.wal(walDirectory, 2, DataSize.ofMegabytes(8), Duration.ofSeconds(5));
    writer = WalWriter.open(wal, settings, clock);
    pool = CatalogDatabase.open(new LocalDisk(), directory.resolve("catalog.db"));
    database = new FlakyDatabase(pool);
    TableSettings tableSettings = TestSettings.of(TableSettings.class);
    tables = new Tables(database.dataSource(), warehouse);
    edits = new TableEdits(tables);
    migrations = new SchemaMigrations(tables, edits, tableSettings);
    tableWriter = new TableWriter(tables, warehouse, tableSettings, MEMORY, clock);
    RecordStore records = RecordStore.in(warehouse);
    Templates templates = new Templates(records, TestSettings.of(TemplateSettings.class));
    TableFiles files = new TableFiles(warehouse, new MemoryBudget(MemoryBudget.MINIMUM));
    indexes = new Indexes(tables, migrations, templates);
    rejects = new Rejects(indexes, tables, edits, tableWriter);
    management =
        new IndexManagement(
            tables,
            edits,
            wal,
            new WalBinding(wal, tables, Optional.empty()),
            rejects,
            new DroppedIndexes(records, files, clock));
    lanes = new Lanes(wal, tables, templates, clock);
    keys = new DedupCache(wal, Duration.ofHours(1), MEMORY, metrics);
    deduplicating = new DeduplicatingWriter(wal, writer, keys);
    floor = new DiskFloor(walDirectory, null, DataSize.ofMegabytes(1));
    buffer =
        new WalBuffer(
            new WalAccess(
                wal,
                writer,
                new WalBinding(wal, tables, Optional.empty()),
                TestSettings.of(FreshnessSettings.class),
                settings.maxAge(),
                clock),
            keys,
            new SegmentHolds(wal, clock),
            MAPPING,
            MEMORY,
            new RootAllocator(),
            new FreshnessSettings(true, DataSize.ofBytes(0), 0),
            metrics);
    views = new PinnedViews(indexes, lanes, files, buffer);
  }

  public Compactor compactor() {
    return compactor(DataSize.ofMegabytes(32));
  }

  Compactor compactor(DataSize batch) {
    return new Compactor(
        wal,
        keys,
        floor,
        indexes,
        tables,
        tableWriter,
        rejects,
        Claims.UNCONTESTED,
        TestSettings.of(
            CompactionSettings.class,
            "commit-max-bytes=" + batch.toBytes(),
            "commit-max-age-secs=" + MAX_AGE.toSeconds()),
        MAPPING,
        Optional.of(buffer),
        MEMORY,
        clock,
        metrics);
  }

  /** Returns once the documents are acknowledged. Two fill a segment. */
  public void send(String... documents) throws IOException {
    send(LANE, documents);
  }

  public void send(Lane lane, String... documents) throws IOException {
    writer.append(lane, Frames.of(List.of(documents)), Urgency.BATCHED).sync().await();
  }

  public static String row(int n) {
    return "{\"n\":" + n + "}";
  }

  public static String reject(int n) {
    return "{\"m\":" + n + "}";
  }

  public TableState table() {
    return indexes.find(LANE.tenant(), LANE.index()).orElseThrow();
  }

  public TableView view(IndexId index) {
    return views.open(LANE.tenant(), index).orElseThrow();
  }

  /** What a query would see. */
  List<Integer> visible() {
    return visible(view(LANE.index()));
  }

  public static List<Integer> visible(TableView view) {
    List<Integer> numbers = new ArrayList<>();
    committed(view, "n").forEach(n -> numbers.add(Integer.valueOf(n)));
    try (BufferAllocator allocator = new RootAllocator();
        BatchReader buffer =
            view.buffer(TimeRange.ALL).read(List.of(view.schema().findField("n")), allocator)) {
      for (VectorSchemaRoot batch = buffer.next(); batch != null; batch = buffer.next()) {
        try (BigIntVector values = (BigIntVector) batch.getVector(0)) {
          IntStream.range(0, values.getValueCount()).forEach(i -> numbers.add((int) values.get(i)));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return numbers;
  }

  /** What another engine would see. */
  public List<Integer> committed() {
    return committed(view(LANE.index()), "n").stream().map(Integer::valueOf).toList();
  }

  List<String> rejected() {
    return committed(view(IndexId.REJECTED_DOCUMENTS), "document");
  }

  public static List<String> committed(TableView view, String columns) {
    List<Path> files = view.files().stream().map(view::localPath).toList();
    return files.isEmpty()
        ? List.of()
        : DuckDb.rows("SELECT " + columns + " FROM " + DuckDb.parquet(files));
  }

  public List<Path> segments(String stage) throws IOException {
    try (Stream<Path> files = Files.list(walDirectory.resolve("lanes/default/app/" + stage))) {
      return files.sorted().toList();
    }
  }

  public List<Path> parquetFilesOnDisk() throws IOException {
    return FileTree.files(warehouse.localDirectory(), ".parquet");
  }

  @Override
  public void close() {
    pool.close();
  }
}
