package org.siglake.retention;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.catalog.DroppedIndexes;
import org.siglake.catalog.Rejects;
import org.siglake.retention.cleanup.DroppedTables;
import org.siglake.table.TableState;
import org.siglake.testing.FileTree;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class RetentionTest extends UpkeepFixture {
  private static final Duration WEEK = Duration.ofDays(7);
  private static final Instant OLD = Instant.parse("2001-01-05T00:00:00Z");
  private static final String[] SHORT_GRACE = {
    "--cleanup-grace-secs=2", "--query-timeout-secs=1", "--batch-timeout-secs=1"
  };

  @Test
  void onlyTheOldRowOfABatchExpiresAndItsBytesLeaveInTheStatedTime() throws IOException {
    createIndex(WEEK);
    server.commit(
        index, row(1, OLD), row(2, Instant.now()), row(3, Instant.parse("2200-01-01T00:00:00Z")));

    assertThat(sweep()).singleElement().extracting(RetentionSweep.Expired::rows).isEqualTo(1L);
    assertThat(numbers()).containsExactly(2, 3);
    server.cleanUpAfter(ALMOST_GRACE);
    assertThat(files(".parquet")).hasSize(3);
    server.cleanUpAfter(STATED_TIME);
    assertThat(files(".parquet")).hasSize(2);

    server.clock.advance(WEEK.plusMinutes(1));
    sweep();
    assertThat(numbers()).containsExactly(3);
  }

  @Test
  void fileStaysWhileItsNewestRowIsWithinThePeriod() throws IOException {
    Instant noon =
        Instant.now().minus(WEEK).truncatedTo(ChronoUnit.DAYS).plus(Duration.ofHours(12));
    createIndex(Duration.between(noon, Instant.now()));
    server.commit(index, row(1, noon.minusSeconds(3600)), row(2, noon.plusSeconds(3600)));

    assertThat(sweep()).isEmpty();
    assertThat(numbers()).containsExactly(1, 2);
  }

  @Test
  void longestPolicyKeepsEverything() throws IOException {
    createIndex(Duration.ofSeconds(Long.MAX_VALUE));
    server.commit(index, row(1, OLD));

    assertThat(sweep()).isEmpty();
  }

  @Test
  void commandAppliesTheDefaultOnlyToTablesWithNoPolicy() throws IOException {
    createIndex(Duration.ofDays(365_000));
    server.commit(index, row(1, OLD));
    server.commit("events", row(1, OLD));

    assertThat(run("retention-sweep", "--default-retention=30d", "--dry-run"))
        .contains("default/events: 1 rows in 1 files", "would expire");
    assertThat(server.number("SELECT count(*) FROM events")).isOne();
    assertThat(run("retention-sweep", "--default-retention=30d")).doesNotContain(index);

    assertThat(server.number("SELECT count(*) FROM events")).isZero();
    assertThat(numbers()).containsExactly(1);
  }

  @Test
  void emptiedIndexGoesOnlyIfATemplateMadeIt() throws IOException {
    createIndex(WEEK);
    server.commit(index, row(1, OLD));
    sweep();
    assertThat(numbers()).isEmpty();

    deleteIndex();
    createTemplate();
    server.commit(index, row(2, OLD));
    Path folder = server.folder(index);
    assertThat(sweep()).singleElement().matches(RetentionSweep.Expired::indexRemoved);

    assertThat(server.findTable(index)).isEmpty();
    server.cleanUpAfter(ALMOST_GRACE);
    assertThat(folder).exists();
    server.cleanUpAfter(STATED_TIME);
    assertThat(folder).doesNotExist();
  }

  @Test
  void rowThatArrivesWhileItsIndexIsRemovedMakesItAgain() throws IOException {
    createTemplate();
    server.commit(index, row(1, OLD));
    server.disk.inject(
        (operation, path) -> {
          if (path.toString().contains("_siglake/dropped")) {
            server.disk.heal();
            server.bulk(index, List.of(row(2)));
          }
        });

    assertThat(sweep()).singleElement().matches(RetentionSweep.Expired::indexRemoved);

    assertThat(numbers()).containsExactly(2);
    server.drain();
    assertThat(numbers()).containsExactly(2);
  }

  @Test
  void retentionFreesAFullDisk() throws IOException {
    createIndex(WEEK);
    server.commit(index, row(1, OLD), row(2));
    server.cleanUpAfter(Duration.ZERO);

    fillDisk();
    assertThat(sweep()).hasSize(1);
    fillDisk();
    server.cleanUpAfter(STATED_TIME);

    assertThat(files(".parquet")).hasSize(1);
    assertThat(numbers()).containsExactly(2);
  }

  @Test
  void filesOfADeletedIndexGoAfterTheGraceWithNoCommand() throws IOException {
    createIndex();
    server.commit(index, row(1));
    Path folder = server.folder(index);
    Path inventory =
        directory.resolve(
            "warehouse/_siglake/dropped/default/" + server.table(index).uuid() + ".json");
    deleteIndex();
    createIndex();
    server.commit(index, row(2));

    server.cleanUpAfter(ALMOST_GRACE);
    assertThat(inventory).content().contains(FileTree.files(folder, ".parquet").get(0).toString());
    server.cleanUpAfter(STATED_TIME);

    assertThat(folder).doesNotExist();
    assertThat(inventory).doesNotExist();
    assertThat(numbers()).containsExactly(2);
  }

  @Test
  void eventsTakeAPolicyOfTheirOwn() throws IOException {
    server.commit("events", row(1, OLD), row(2, Instant.now().minus(Duration.ofDays(3))));
    String url = server.queryUrl() + "/api/v1/indexes/events";
    HttpResponse<String> read = TestServer.get(url);
    ObjectNode config = (ObjectNode) expect(200, read);
    config.putObject("retention").put("period_secs", WEEK.toSeconds());
    String tag = read.headers().firstValue("ETag").orElseThrow();

    expect(200, TestServer.send("PUT", url, config.toString().getBytes(UTF_8), "If-Match", tag));
    expect(412, TestServer.send("PUT", url, "{}".getBytes(UTF_8), "If-Match", tag));
    run("retention-sweep", "--default-retention=1d");
    assertThat(server.number("SELECT count(*) FROM events")).isOne();

    assertThat(expect(200, put("events", "{}")).has("retention")).isFalse();
    run("retention-sweep", "--default-retention=1d");
    assertThat(server.number("SELECT count(*) FROM events")).isZero();
  }

  @Test
  void systemTablesTakeAPolicyWhichOutlastsARotation() {
    for (String table : List.of("rejected_documents", "query_audit")) {
      expect(200, put(table, "{\"retention\": {\"period_secs\": 31536000}}"));
    }
    run("audit-rotate");

    for (String table : List.of("rejected_documents", "query_audit")) {
      JsonNode config = expect(200, TestServer.get(server.queryUrl() + "/api/v1/indexes/" + table));
      assertThat(config.at("/retention/period_secs").asLong()).as(table).isEqualTo(31_536_000);
      expect(200, put(table, "{\"retention\": null}"));
    }
  }

  @Test
  void builtInTableTakesNothingButARetention() {
    Map.of(
            "{%s}".formatted(MAPPING),
            "Cannot change doc_mapping of \"events\"",
            "{\"index_at_flush\": false}",
            "Cannot change index_at_flush",
            "{\"index_id\": \"query_audit\"}",
            "must be equal",
            "{\"period_secs\": 60}",
            "Unknown key period_secs",
            "{\"retention\": {\"period_secs\": 0}}",
            "at least 1")
        .forEach(
            (body, rule) ->
                assertThat(expect(400, put("events", body)).get("error").asString())
                    .contains(rule));
  }

  @Test
  void purgeReportsUnlessAppliedAndWaitsForTheGrace() throws IOException {
    createIndex();
    server.commit(index, row(1));
    Path early = server.folder(index);
    server.clock.setShift(STATED_TIME.negated());
    deleteIndex();
    server.clock.setShift(Duration.ZERO);
    createIndex();
    Path recent = server.folder(index);
    deleteIndex();
    createIndex();
    server.commit(index, row(2));
    // As a deletion leaves it that failed before the catalog.
    server.clock.setShift(STATED_TIME.negated());
    server.bean(DroppedIndexes.class).record(server.table(index), DroppedIndexes.Reclaim.AUTOMATIC);
    server.clock.setShift(Duration.ZERO);

    assertThat(run("purge-dropped")).contains("default/" + index, "would be deleted", "--apply");
    assertThat(early).exists();
    assertThat(run("purge-dropped", "--apply")).contains("deleted", "stay until");

    assertThat(early).doesNotExist();
    assertThat(recent).exists();
    assertThat(numbers()).containsExactly(2);
  }

  @Test
  void purgeDropsTheWatermarkOfRejectsAndNoLateDrainRepeatsThem() throws IOException {
    createIndex();
    server.commit(index, row(1), "{\"message\":\"has no number\"}");
    TableState drained = server.table(index);
    String source = drained.uuid();
    server.clock.setShift(STATED_TIME.negated());
    deleteIndex();
    server.clock.setShift(Duration.ZERO);
    assertThat(server.table("rejected_documents").watermark(source)).isEqualTo(1);

    DroppedTables dropped = server.bean(DroppedTables.class);
    for (DroppedTables.Dropped table : dropped.list(tenant -> true)) {
      if (table.uuid().equals(source)) {
        dropped.purge(table);
      }
    }
    server.bean(Rejects.class).forward(drained);

    assertThat(server.table("rejected_documents").watermark(source)).isZero();
    assertThat(server.column("SELECT 1 FROM rejected_documents WHERE document LIKE '%no number%'"))
        .hasSize(1);
  }

  @Test
  void auditRotationKeepsTheRowsOnlyIfGivenAnAge() throws IOException {
    server.sql("SELECT 'first'");
    await().until(() -> audited("first") == 1);
    server.sql("SELECT 'second'");
    await().until(() -> audited("second") == 1);
    Path folder = server.folder("query_audit");

    assertThat(run("audit-rotate", "--max-age-secs=0"))
        .containsPattern("query_audit: [1-9][0-9]* snapshots expired");
    assertThat(audited("first")).isOne();
    assertThat(run("audit-rotate")).containsPattern("query_audit: [1-9][0-9]* rows deleted");
    assertThat(audited("first")).isZero();

    server.sql("SELECT 'third'");
    await().until(() -> audited("third") == 1);
    server.cleanUpAfter(STATED_TIME);
    assertThat(folder).doesNotExist();
  }

  @Test
  void serveSweepsAndFreesTheDiskByItself(@TempDir Path other) throws IOException {
    try (TestServer serve = TestServer.start(other, SHORT_GRACE)) {
      serve.createIndex(
          "{\"index_id\": \"app\", %s, \"retention\": {\"period_secs\": 1}}".formatted(MAPPING));
      serve.bulkCommitted("app", List.of(row(1, OLD)));

      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .untilAsserted(
              () -> {
                assertThat(FileTree.files(other, ".parquet")).isEmpty();
                assertThat(FileTree.files(other, ".wal")).isEmpty();
              });
    }
  }

  private static HttpResponse<String> put(String table, String config) {
    return TestServer.send(
        "PUT", server.queryUrl() + "/api/v1/indexes/" + table, config.getBytes(UTF_8));
  }

  private static long audited(String word) {
    return server.number(
        "SELECT count(*) FROM query_audit WHERE query = 'SELECT ''%s'''".formatted(word));
  }

  /** Every write fails until a slice of the reserve is deleted. */
  private static void fillDisk() {
    server.disk.inject(
        (operation, path) -> {
          if (operation.equals("write")) {
            throw new IOException("No space left on device");
          }
          if (path.getParent().endsWith("reserve")
              && !path.getFileName().toString().startsWith(".")) {
            server.disk.heal();
          }
        });
  }

  private void createTemplate() {
    String template =
        "{\"template_id\": \"%1$s\", \"index_id_patterns\": [\"%1$s\"], %2$s, \"retention\": {\"period_secs\": 3600}}"
            .formatted(index, MAPPING);
    expect(
        200,
        TestServer.send(
            "PUT",
            server.queryUrl() + "/api/v1/index-templates/" + index,
            template.getBytes(UTF_8)));
  }

  private static List<RetentionSweep.Expired> sweep() {
    List<RetentionSweep.Expired> expired = new ArrayList<>();
    assertThat(server.fresh(RetentionSweep.class).sweep(tenant -> true, expired::add)).isTrue();
    return expired;
  }
}
