package org.siglake.compaction;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.siglake.catalog.IndexManagement;
import org.siglake.catalog.Indexes;
import org.siglake.compaction.drain.Compactor;
import org.siglake.datafile.BatchReader;
import org.siglake.freshness.TableView;
import org.siglake.freshness.TableViews;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.TimeRange;
import org.siglake.platform.MemoryBudget;
import org.siglake.storage.Disk;
import org.siglake.storage.LocalDisk;
import org.siglake.storage.database.CatalogDatabase;
import org.siglake.storage.database.Claims;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.table.TableEdits;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.table.commit.TableWriter;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.Beans;
import org.siglake.testing.DuckDb;
import org.siglake.testing.FileTree;
import org.siglake.testing.FlakyDatabase;
import org.siglake.testing.Frames;
import org.siglake.testing.SteppingClock;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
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

  final Path walDirectory;
  public final SteppingClock clock = new SteppingClock();
  public final MeterRegistry metrics = new SimpleMeterRegistry();
  public final FlakyDatabase database;
  public final Beans beans;
  public final Warehouse warehouse;
  public final Wal wal;
  public final Tables tables;
  public final TableEdits edits;
  public final TableWriter tableWriter;
  public final Indexes indexes;
  public final IndexManagement management;
  final WalWriter writer;
  final TableViews views;

  private final HikariDataSource pool;

  /** The disk covers {@code files} within the directory; the catalog lies beside that. */
  public Pipeline(Path directory, Disk disk) throws IOException {
    beans =
        Beans.of(
                "data-dir=" + directory.resolve("files"),
                "wal-max-events=2",
                "min-free-bytes=1MiB",
                "buffer-delta-max-bytes=0",
                "buffer-delta-max-segments=0",
                "commit-max-age-secs=" + MAX_AGE.toSeconds())
            .given(Disk.class, disk)
            .given(Clock.class, clock)
            .given(MeterRegistry.class, metrics)
            .given(MemoryBudget.class, new MemoryBudget(MemoryBudget.MINIMUM))
            .given(Claims.class, Claims.UNCONTESTED);
    warehouse = beans.get(Warehouse.class);
    wal = beans.get(Wal.class);
    walDirectory = wal.root();
    beans.fresh(WalRecovery.class).run();
    writer = beans.get(WalWriter.class);
    // The last step on the disk comes before the pool opens, so that a fault leaves no pool behind.
    wal.identity();
    pool = CatalogDatabase.open(new LocalDisk(), directory.resolve("catalog.db"));
    database = new FlakyDatabase(pool);
    beans.given(DataSource.class, database.dataSource());
    tables = beans.get(Tables.class);
    edits = beans.get(TableEdits.class);
    tableWriter = beans.get(TableWriter.class);
    indexes = beans.get(Indexes.class);
    management = beans.get(IndexManagement.class);
    views = beans.get(TableViews.class);
  }

  public Compactor compactor() {
    return beans.fresh(Compactor.class);
  }

  Compactor compactor(DataSize batch) {
    return beans.with("commit-max-bytes=" + batch.toBytes()).fresh(Compactor.class);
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
