package org.siglake.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import com.zaxxer.hikari.HikariDataSource;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.catalog.Indexes;
import org.siglake.mapping.IndexId;
import org.siglake.platform.MemoryBudget;
import org.siglake.security.Identity;
import org.siglake.storage.Disk;
import org.siglake.storage.LocalDisk;
import org.siglake.storage.database.CatalogDatabase;
import org.siglake.storage.warehouse.RecordStore;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.table.SchemaMigrations;
import org.siglake.table.TableEdits;
import org.siglake.table.TableSettings;
import org.siglake.table.Tables;
import org.siglake.table.commit.TableWriter;
import org.siglake.table.files.TableFiles;
import org.siglake.templates.TemplateSettings;
import org.siglake.templates.Templates;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.FlakyDatabase;
import org.siglake.testing.TestSettings;
import org.slf4j.LoggerFactory;

/** The audit's batches, on a catalog that can fail. */
class AuditLogTest {
  private static final TenantId OTHER = new TenantId("other");

  private final MeterRegistry metrics = new SimpleMeterRegistry();
  private HikariDataSource pool;
  private FlakyDatabase database;
  private Indexes indexes;
  private TableFiles files;
  private AuditLog log;

  @BeforeEach
  void open(@TempDir Path directory) throws IOException {
    Disk disk = new LocalDisk();
    Warehouse warehouse = new Warehouse(disk, directory.resolve("warehouse"));
    pool = CatalogDatabase.open(disk, directory.resolve("catalog.db"));
    database = new FlakyDatabase(pool);
    Tables tables = new Tables(database.dataSource(), warehouse);
    TableSettings settings = TestSettings.of(TableSettings.class);
    MemoryBudget memory = new MemoryBudget(MemoryBudget.MINIMUM);
    TableWriter tableWriter =
        new TableWriter(tables, warehouse, settings, memory, Clock.systemUTC());
    indexes =
        new Indexes(
            tables,
            new SchemaMigrations(tables, new TableEdits(tables), settings),
            new Templates(RecordStore.in(warehouse), TestSettings.of(TemplateSettings.class)));
    files = new TableFiles(warehouse, memory);
    log =
        new AuditLog(indexes, tableWriter, files, new AuditSettings(Duration.ofHours(1)), metrics);
  }

  @AfterEach
  void close() {
    log.close();
    pool.close();
  }

  @Test
  void commitsEachTenantsRecordsTogetherAtShutdown() {
    add(TenantId.DEFAULT, "SELECT 1");
    add(TenantId.DEFAULT, "SELECT 2");
    add(OTHER, "SELECT 3");
    assertThat(rowsPerFile(TenantId.DEFAULT)).isEmpty();

    log.close();

    assertThat(rowsPerFile(TenantId.DEFAULT)).containsExactly(2L);
    assertThat(rowsPerFile(OTHER)).containsExactly(1L);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void writesARecordOnceWhetherOrNotAFailedCommitApplied(boolean applied) {
    assertThat(rowsPerFile(OTHER)).isEmpty();
    Consumer<FlakyDatabase.Hook> when = applied ? database::afterUpdate : database::beforeUpdate;
    when.accept(FlakyDatabase.once(AuditLogTest::dropConnection));
    add(OTHER, "SELECT 1");
    log.flush();
    add(OTHER, "SELECT 2");

    log.close();

    assertThat(rows(OTHER)).isEqualTo(2);
  }

  @Test
  void refusesQueriesInsteadOfDroppingRecordsWhileTheCatalogIsDown() {
    assertThat(rowsPerFile(TenantId.DEFAULT)).isEmpty();
    database.beforeUpdate(AuditLogTest::dropConnection);
    // Jobs and running queries end whether there is room or not.
    addLong(TenantId.DEFAULT, 100);

    assertThatThrownBy(() -> log.requireRoom(TenantId.DEFAULT))
        .hasMessageContaining("cannot be audited");
    assertThat(metrics.counter("siglake.audit.dropped.records").count()).isOne();
    assertThat(log.batches().get(TenantId.DEFAULT))
        .allMatch(record -> record.query().length() > 65_000);

    database.beforeUpdate(() -> {});
    log.flush();
    log.requireRoom(TenantId.DEFAULT);
    assertThat(rows(TenantId.DEFAULT)).isEqualTo(100);
  }

  @Test
  void tenantsThatFillTheMemoryLeaveAnotherSomeRoom() {
    assertThat(rowsPerFile(OTHER)).isEmpty();
    database.beforeUpdate(AuditLogTest::dropConnection);
    addLong(TenantId.DEFAULT, 200);

    addLong(OTHER, 1);
    log.requireRoom(OTHER);
    addLong(OTHER, 1);
    assertThatThrownBy(() -> log.requireRoom(OTHER)).hasMessageContaining("cannot be audited");
    database.beforeUpdate(() -> {});
  }

  @Test
  void logsAnOutageWithoutAStackTrace() {
    Logger logger = (Logger) LoggerFactory.getLogger(AuditLog.class);
    ListAppender<ILoggingEvent> events = new ListAppender<>();
    events.start();
    logger.addAppender(events);
    database.beforeUpdate(AuditLogTest::dropConnection);
    add(OTHER, "SELECT 1");

    log.flush();
    logger.detachAppender(events);
    database.beforeUpdate(() -> {});

    assertThat(events.list).hasSize(1);
    assertThat(events.list.get(0).getFormattedMessage()).contains("of tenant other must wait");
    assertThat(events.list.get(0).getThrowableProxy()).isNull();
  }

  private static void dropConnection() throws IOException {
    throw new IOException("dropped");
  }

  private void addLong(TenantId tenant, int count) {
    for (int i = 0; i < count; i++) {
      add(tenant, "x".repeat(1 << 17));
    }
  }

  private void add(TenantId tenant, String query) {
    log.add(
        new AuditRecord(
            Instant.parse("2026-03-01T00:00:00Z"),
            new Identity(tenant, "tester", null),
            "/api/v1/sql",
            query,
            "records",
            "interactive",
            Duration.ZERO,
            AuditRecord.Status.SUCCEEDED,
            null,
            false,
            null));
  }

  private long rows(TenantId tenant) {
    return rowsPerFile(tenant).stream().mapToLong(Long::longValue).sum();
  }

  private List<Long> rowsPerFile(TenantId tenant) {
    return files.list(indexes.find(tenant, IndexId.QUERY_AUDIT).orElseThrow()).stream()
        .map(DataFile::recordCount)
        .toList();
  }
}
