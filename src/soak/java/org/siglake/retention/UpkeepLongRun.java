package org.siglake.retention;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.ObjectArrays;
import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.iceberg.TableMetadataParser;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.audit.AuditLog;
import org.siglake.mapping.IndexId;
import org.siglake.storage.LocalDisk;
import org.siglake.storage.database.CatalogDatabase;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.storage.warehouse.WarehouseKey;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.Footprint;
import org.siglake.testing.JarServer;
import org.siglake.testing.TestServer;

/**
 * What shows only after minutes, on a server with its real schedules. The build leaves it out: run
 * {@code mvn package -DskipTests && mvn test -Dtest=UpkeepLongRun}. It prints its figures.
 */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class UpkeepLongRun {
  private static final int COMMITS = 2000;
  private static final int ROWS_PER_COMMIT = 50;
  private static final int MAX_SNAPSHOTS = 200;
  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final Instant DAY = Instant.parse("2026-10-01T00:00:00Z");
  private static final List<String> QUERIES =
      List.of(
          "SELECT count(*) FROM %s WHERE search('user17')",
          "SELECT attr_get(attributes, 'zone'), sum(n) FROM %s GROUP BY 1",
          "SELECT * FROM %s ORDER BY timestamp DESC LIMIT 100");

  @TempDir Path directory;

  private TestServer server;

  private record Size(int snapshots, long metadataJsonBytes, int metadataFiles, int dataFiles) {}

  private static final String[] FLAGS = {
    "--cleanup-grace-secs=31",
    "--query-timeout-secs=30",
    "--batch-timeout-secs=30",
    "--merge-quiet-secs=5",
    "--commit-max-age-secs=1",
    "--wal-max-age-secs=1"
  };

  private long startJar() throws IOException {
    JarServer jar =
        JarServer.launch(
            directory,
            ObjectArrays.concat(
                new String[] {"serve", "--data-dir=" + directory}, FLAGS, String.class));
    server = jar;
    return jar.pid();
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void smallCommitsEndUpAsGoodAsOneLoad() throws IOException {
    startJar();
    createIndex("small");
    createIndex("once");

    levelsOff(
        "small",
        commit -> server.bulkCommitted("small", rows(commit * ROWS_PER_COMMIT, ROWS_PER_COMMIT)));
    server.bulkCommitted("once", rows(0, COMMITS * ROWS_PER_COMMIT));

    assertThat(server.column("SELECT concat(count(*), ' ', count(DISTINCT n)) FROM small"))
        .containsExactly(COMMITS * ROWS_PER_COMMIT + " " + COMMITS * ROWS_PER_COMMIT);
    for (String query : QUERIES) {
      List<Double> small = new ArrayList<>();
      List<Double> once = new ArrayList<>();
      for (int round = 0; round < 61; round++) {
        small.add(millis(() -> server.sql(query.formatted("small"))));
        once.add(millis(() -> server.sql(query.formatted("once"))));
      }
      print("%.1f ms, against %.1f ms loaded at once: %s", median(small), median(once), query);
      assertThat(median(small)).isLessThanOrEqualTo(1.5 * median(once));
    }
  }

  @Test
  void auditLevelsOffToo() throws IOException {
    // In this JVM, so that it can commit after each query and not only once a second.
    server = TestServer.start(directory, FLAGS);
    levelsOff(
        "query_audit",
        commit -> {
          server.sql("SELECT 1");
          server.bean(AuditLog.class).flush();
        });

    assertThat(server.number("SELECT count(*) FROM query_audit")).isEqualTo(COMMITS);
  }

  @Test
  void thousandDailyIndexesNeedAboutWhatTenDo() throws IOException {
    long pid = startJar();
    Footprint storingTen = Footprint.during(pid, () -> fillIndexes("few", 10));
    Footprint readingTen = Footprint.during(pid, () -> readIndexes("few", 10));
    Footprint storing = Footprint.during(pid, () -> fillIndexes("many", 1000));
    Footprint reading = Footprint.during(pid, () -> readIndexes("many", 1000));

    print("storing 10 indexes: %s; 1,000: %s", storingTen, storing);
    print("reading 10 indexes: %s; 1,000: %s", readingTen, reading);
    storing.assertIsAbout(storingTen);
    reading.assertIsAbout(readingTen.withEngineFiles());
  }

  private void fillIndexes(String name, int count) {
    StringBuilder body = new StringBuilder();
    for (int day = 0; day < count; day++) {
      body.append(
          "{\"index\":{\"_index\":\"logstash-%s-%d\"}}\n{\"message\":\"a\"}\n"
              .formatted(name, day));
    }
    double before = server.metric("siglake_compactor_committed_rows_total");
    TestServer.expect(200, server.postIngest("/_bulk", body.toString()));
    await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofSeconds(1))
        .until(() -> server.metric("siglake_compactor_committed_rows_total") == before + count);
  }

  private void readIndexes(String name, int count) {
    assertThat(
            server.number(
                "SELECT count(*) FROM \"logstash-%s-*\" WHERE raw LIKE '%%a'".formatted(name)))
        .isEqualTo(count);
  }

  private void levelsOff(String index, IntConsumer commit) throws IOException {
    int quarter = COMMITS / 4;
    for (int start = 0; start < COMMITS; start += quarter) {
      List<Double> times =
          IntStream.range(start, start + quarter)
              .mapToObj(n -> millis(() -> commit.accept(n)))
              .toList();
      Size size = size(index);
      print("%s after %d commits of %.0f ms: %s", index, start + quarter, median(times), size);
      assertThat(size.snapshots()).isLessThan(3 * MAX_SNAPSHOTS);
    }
    await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofSeconds(2))
        .ignoreExceptions()
        .untilAsserted(
            () -> {
              Size size = size(index);
              assertThat(size.snapshots()).isOne();
              assertThat(size.dataFiles()).isLessThanOrEqualTo(3);
              assertThat(size.metadataFiles()).isLessThanOrEqualTo(12);
            });
    print("%s after a quiet period: %s", index, size(index));
  }

  private Size size(String index) throws IOException {
    Warehouse warehouse = new Warehouse(new LocalDisk(), directory.resolve("warehouse"));
    TableState table;
    try (HikariDataSource catalog =
        CatalogDatabase.open(new LocalDisk(), directory.resolve("catalog.db"))) {
      Tables tables = new Tables(catalog, warehouse);
      table = tables.load(TenantId.DEFAULT, new IndexId(index)).orElseThrow();
    }
    WarehouseKey folder = Warehouse.tableKey(table.location());
    return new Size(
        TableMetadataParser.read(warehouse, table.metadataLocation()).snapshots().size(),
        warehouse.newInputFile(table.metadataLocation()).getLength(),
        warehouse.list(folder.child("metadata")).size(),
        warehouse.list(folder.child("data")).size());
  }

  private void createIndex(String index) {
    server.createIndex("{\"index_id\": \"%s\", %s}".formatted(index, UpkeepFixture.MAPPING));
  }

  private static List<String> rows(int first, int count) {
    return IntStream.range(first, first + count)
        .mapToObj(
            n ->
                "{\"n\":%d,\"timestamp\":\"%s\",\"message\":\"request by user%d took %d ms\",\"zone\":\"z%d\"}"
                    .formatted(n, DAY.plusMillis(500L * n), n % 997, n * 31 % 1009, n % 5))
        .toList();
  }

  private static double millis(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }

  private static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }

  private static void print(String format, Object... values) {
    System.out.println("Measured: " + String.format(Locale.ROOT, format, values));
  }
}
