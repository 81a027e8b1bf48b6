package org.siglake.retention;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.commons.io.function.IORunnable;
import org.siglake.catalog.WalBinding;
import org.siglake.catalog.WalReplay;
import org.siglake.compaction.Pipeline;
import org.siglake.compaction.drain.Compactor;
import org.siglake.compaction.merge.Merger;
import org.siglake.freshness.TableView;
import org.siglake.freshness.TableViews;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.frame.FramePayload;
import org.siglake.platform.MemoryBudget;
import org.siglake.retention.cleanup.Cleanup;
import org.siglake.retention.cleanup.CopyCleanup;
import org.siglake.retention.cleanup.DroppedTables;
import org.siglake.retention.cleanup.RecordCleanup;
import org.siglake.retention.cleanup.WalCleanup;
import org.siglake.retention.deletion.DeleteRequest;
import org.siglake.retention.deletion.DeleteTasks;
import org.siglake.settings.Settings;
import org.siglake.sql.RowFinder;
import org.siglake.storage.Disk;
import org.siglake.storage.LocalDisk;
import org.siglake.storage.database.CatalogDatabase;
import org.siglake.storage.database.Claims;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.Beans;
import org.siglake.testing.FileTree;
import org.siglake.testing.FlakyDatabase;
import org.siglake.testing.ForgetfulDisk;
import org.siglake.testing.Frames;
import org.siglake.testing.ManualServer;
import org.siglake.testing.ShiftedClock;
import org.siglake.testing.TestSettings;
import org.siglake.wal.Lane;
import org.siglake.wal.Wal;
import org.siglake.wal.WalSettings;
import org.siglake.wal.dedup.DeduplicatingWriter;
import org.siglake.wal.write.AppendReceipt;
import org.siglake.wal.write.Urgency;
import org.siglake.wal.write.WalRecovery;
import org.siglake.wal.write.WalWriter;
import org.springframework.util.unit.DataSize;

/**
 * A disk, a catalog and a clock that can fail, with one process on them that has every role. A test
 * takes each of its background steps, and can restart it in milliseconds.
 */
final class Machine implements AutoCloseable {
  static final TenantId TENANT = TenantId.DEFAULT;
  static final Lane LANE = new Lane(TENANT, new IndexId("app"));
  static final int MAX_STORED_BYTES = 100_000;

  private static final Instant TODAY = Instant.now();
  private static final Duration SEGMENT_AGE = Duration.ofDays(1);
  private static final Duration WELL_PAST_THE_GRACE = Duration.ofHours(4);

  final ShiftedClock clock = new ShiftedClock();
  final ForgetfulDisk disk;
  final FlakyDatabase database;
  final Promises promises;

  private final ManualServer model;
  private final Path files;
  private final HikariDataSource catalog;
  private Beans process;

  /** The model lends its settings and its SQL engine, so its warehouse must be ours. */
  Machine(ManualServer model, Path directory, Promises promises) throws IOException {
    this.model = model;
    this.promises = promises;
    this.files = directory.resolve("files");
    this.disk = new ForgetfulDisk(files);
    this.catalog = CatalogDatabase.open(new LocalDisk(), directory.resolve("catalog.db"));
    this.database = new FlakyDatabase(catalog);
    start();
  }

  static Path warehouse(Path directory) {
    return directory.resolve("files/warehouse");
  }

  /** Starts a process, without the recovery that is its first step. */
  void start() throws IOException {
    Wal wal = new Wal(disk, files.resolve("wal"));
    WalSettings limits = TestSettings.wal(wal.root(), 4, DataSize.ofMegabytes(8), SEGMENT_AGE);
    process =
        Beans.of()
            .given(Disk.class, disk)
            .given(Clock.class, clock)
            .given(DataSource.class, database.dataSource())
            .given(Wal.class, wal)
            .given(WalWriter.class, WalWriter.open(wal, limits, clock))
            .given(Warehouse.class, new Warehouse(disk, files.resolve("warehouse")))
            .given(Claims.class, Claims.UNCONTESTED)
            .given(MeterRegistry.class, new SimpleMeterRegistry());
    Settings.records().forEach(this::borrow);
    List.of(MemoryBudget.class, BufferAllocator.class, RowFinder.class).forEach(this::borrow);
    bean(WalBinding.class);
  }

  <T> T bean(Class<T> type) {
    return process.get(type);
  }

  static IndexConfig config(String moreFields) {
    String json =
        """
        {"index_id": "app", "retention": {"period_secs": 604800},
         "doc_mapping": {"timestamp_field": "timestamp", "field_mappings": [
          {"name": "timestamp", "type": "datetime", "required": true},
          {"name": "n", "type": "long", "required": true}%s]}}
        """;
    return ConfigJson.read(json.formatted(moreFields).getBytes(UTF_8), IndexConfig.class);
  }

  Optional<TableState> findTable() {
    return bean(Tables.class).load(TENANT, LANE.index());
  }

  TableState table() {
    return findTable().orElseThrow();
  }

  void send() throws IOException {
    send(Duration.ZERO);
  }

  /** Sends two rows of an age, an even one and an odd one. Two such requests fill a segment. */
  void send(Duration age) throws IOException {
    List<Integer> rows = List.of(promises.nextRow(), promises.nextRow());
    String document = "{\"n\":%d,\"timestamp\":\"%s\",\"zone\":\"z%1$d\"}";
    append(rows.stream().map(n -> document.formatted(n, TODAY.minus(age))).toList());
    promises.acknowledge(rows);
  }

  void append(List<String> documents) throws IOException {
    bean(WalWriter.class).append(LANE, Frames.of(documents), Urgency.BATCHED).sync().await();
  }

  /** Sends rows under their ids, however often that has been tried before. */
  void sendWithIds(List<Integer> rows) throws IOException {
    List<FramePayload> frames =
        Frames.withIds(rows.stream().map(n -> "{\"n\":" + n + "}").toList());
    Optional<AppendReceipt> receipt =
        bean(DeduplicatingWriter.class)
            .append(LANE, frames, Urgency.BATCHED, fresh -> {})
            .receipt();
    if (receipt.isPresent()) {
      receipt.get().sync().await();
    }
    promises.acknowledge(rows);
  }

  void delete(String predicate) throws IOException {
    bean(DeleteTasks.class)
        .create(
            TENANT, new DeleteRequest(LANE.index().value(), predicate, null, null, false, false));
  }

  /** Lets the committed segments go, while their keys stay. */
  void releaseSegments() throws IOException {
    later(Duration.ofMinutes(2), () -> bean(WalCleanup.class).deleteSegments(tenant -> true));
  }

  Path segmentIn(String stage) throws IOException {
    return FileTree.matching(bean(Wal.class).root(), "/" + stage + "/.*wal").get(0);
  }

  void recover() throws IOException {
    process.fresh(WalRecovery.class).run();
    bean(WalReplay.class).replay(LANE);
  }

  void drain() throws IOException {
    later(SEGMENT_AGE, bean(WalWriter.class)::sealDue);
    require(bean(Compactor.class).drainAll());
  }

  /** Merges and backfills. A second round takes up what a lost race has left. */
  void merge() {
    for (int round = 0; round < 2; round++) {
      boolean more = true;
      while (more) {
        more = bean(Merger.class).step(table(), () -> {});
      }
    }
  }

  /** All of the clean-up, once the grace is over. */
  void cleanUp() throws IOException {
    // It searches for orphans only once it has known a table for a while.
    require(bean(Cleanup.class).pass(tenant -> true));
    later(
        WELL_PAST_THE_GRACE,
        () -> {
          bean(WalCleanup.class).deleteSegments(tenant -> true);
          bean(WalCleanup.class).removeSpentFences(tenant -> true);
          require(bean(Cleanup.class).pass(tenant -> true));
          bean(RecordCleanup.class).run();
          bean(CopyCleanup.class).run();
          bean(DroppedTables.class).purgeDue(tenant -> true);
        });
  }

  /** The rows that a query sees, in the table and in the WAL. */
  List<Integer> rows() {
    return findTable().isEmpty() ? List.of() : Pipeline.visible(view(LANE.index()));
  }

  /** What another engine sees. */
  List<String> committed(IndexId index, String expression) {
    return Pipeline.committed(view(index), expression);
  }

  List<TableState> tables() {
    Tables tables = bean(Tables.class);
    return tables.list(TENANT).stream().flatMap(id -> tables.load(TENANT, id).stream()).toList();
  }

  /** For the steps that log a failure in place of throwing it. */
  static void require(boolean succeeded) throws IOException {
    if (!succeeded) {
      throw new IOException("The step failed; the log says why");
    }
  }

  @Override
  public void close() throws IOException {
    disk.kill();
    catalog.close();
  }

  private <T> void borrow(Class<T> type) {
    process.given(type, model.bean(type));
  }

  private TableView view(IndexId index) {
    return bean(TableViews.class).open(TENANT, index).orElseThrow();
  }

  private void later(Duration time, IORunnable work) throws IOException {
    clock.advance(time);
    try {
      work.run();
    } finally {
      clock.advance(time.negated());
    }
  }
}
