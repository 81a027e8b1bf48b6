package org.siglake.retention.deletion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.siglake.retention.UpkeepFixture;
import org.siglake.testing.FileTree;
import org.siglake.testing.TestServer;

/** What is deleted also leaves the places that hold copies of it. */
class DeleteCopiesTest extends DeleteFixture {
  @Test
  void rejectedDocumentsGoIfTheyWouldMatchAsRows() throws IOException {
    String other = index + "-other";
    server.createIndex("{\"index_id\": \"%s\", %s}".formatted(other, MAPPING));
    server.commit(other, "{\"who\":\"ann\"}");
    server.commit(
        index,
        "{\"who\":\"ann\",\"timestamp\":\"2026-10-02T00:00:00Z\"}",
        "{\"who\":\"mary.ann\",\"timestamp\":\"2026-10-01T00:00:00Z\"}",
        "{\"friend\":\"ann\"}",
        document(1, "who", "ann"));
    assertThat(dryRun("search('who:ann')").get("rejected_documents_matched").asInt()).isOne();
    server.bulk(index, List.of("{\"n\":\"no number\",\"who\":\"ann\"}"));

    String id = submit("search('who:ann')");
    server.bulk(index, List.of("{\"who\":\"ann\",\"later\":true}"));
    server.drain();
    runTasks();

    assertThat(rejected(index))
        .hasSize(3)
        .allMatch(text -> text.matches(".*(mary|friend|later).*"));
    assertThat(rejected(other)).hasSize(1);
    assertDone(id, 1, 1);
    assertThat(task(id).get("rejected_documents_deleted").asInt()).isEqualTo(2);
    assertThat(server.table("rejected_documents").watermark("copies-" + id)).isZero();
  }

  @Test
  void resultOfAJobGoesOnceItsTableHasRowsErased() throws IOException {
    server.commit(index, document(1, "message", "j1secret"), row(2));
    String reading = job("SELECT message FROM " + index + " WHERE message = 'j1secret'");
    String unrelated = job("SELECT count(*) FROM events");
    submit("n = 3");
    runTasks();
    assertThat(TestServer.get(reading + "/result").body()).contains("j1secret");

    submit("n = 1");
    runTasks();

    assertThat(expect(409, TestServer.get(reading + "/result")).toString())
        .contains(index, "Submit it again");
    assertThat(filesThatHold("j1secret"))
        .noneMatch(file -> file.toString().matches(".*(jobs-v1|catalog.db).*"));
    expect(200, TestServer.get(unrelated + "/result"));
    expect(200, TestServer.get(job("SELECT n FROM " + index) + "/result"));
  }

  @Test
  void damagedSegmentGoesWithATaskAndSoDoesACutEnd() throws IOException {
    Path copy = damagedCopy("d1secret");
    Path tail = Files.writeString(Path.of(copy + ".tail"), "d1secret");

    submit("message = 'd1secret'");
    runTasks();

    assertThat(copy).doesNotExist();
    assertThat(tail).doesNotExist();
  }

  @Test
  void copyOfASegmentThatTheTableHasYetToTakeStays() throws IOException {
    server.commit(index, row(1));
    submit("n = 1");
    server.drain();
    server.bulk(index, List.of(row(2)));
    server.seal();
    Path segment = FileTree.files(lane().resolve("sealed"), ".wal").get(0);
    Path copy = Files.createDirectories(lane().resolve("damaged")).resolve(segment.getFileName());
    Files.copy(segment, copy);

    runTasks();

    assertThat(copy).exists();
    assertThat(numbers()).containsExactly(2);
  }

  @Test
  void deletedIndexLeavesNoCopyAndTheNextOfItsNameLosesNothing() throws IOException {
    Path copy = damagedCopy("x1secret");
    server.commit(index, "{\"message\":\"x1secret\"}");
    String job = job("SELECT message FROM \"" + index + "*\"");

    deleteIndex();
    createIndex();
    server.commit(index, "{\"message\":\"later\"}");
    expect(409, TestServer.get(job + "/result"));
    server.cleanUpAfter(STATED_TIME);
    server.cleanUpAfter(STATED_TIME.multipliedBy(3));

    assertThat(copy).doesNotExist();
    assertThat(rejected(index)).containsExactly("{\"message\":\"later\"}");
    assertThat(filesThatHold("x1secret")).isEmpty();
  }

  @Test
  void auditRowsThatQuoteAValueAreCountedAndGoOnRequest() throws IOException {
    server.commit(index, document(1, "who", "o'neil@example.com"));
    String from = "SELECT n FROM " + index + " WHERE ";
    server.sql(from + "attr_get(attributes, 'who') = 'o''neil@example.com'");
    server.sql(from + "search('who:O''Neil@example.com')");
    server.sql(from + "attr_get(attributes, 'who') IN ('kim.o''neil@example.com', 'spared')");
    String predicate = "search('who:o''neil@example.com') AND message IS DISTINCT FROM 'spared'";
    await().until(() -> dryRun(predicate).get("audit_rows").asInt() == 2);
    String quoting = "SELECT count(*) FROM query_audit WHERE query ILIKE '%ne' || 'il@%'";

    String counting = submit(predicate);
    runTasks();
    assertThat(task(counting).get("audit_rows").asInt()).isEqualTo(2);
    assertThat(server.number(quoting)).isEqualTo(3);

    String erasing = submitErasingAudit(predicate);
    server.clock.advance(Duration.ofMinutes(1));
    awaitDone(erasing);
    assertThat(task(erasing).get("audit_rows_deleted").asInt()).isEqualTo(2);
    assertThat(server.number(quoting)).isOne();
  }

  @Test
  void auditRowsAreFoundForEachKindOfValue() {
    server.sql("SELECT 'k1 (x)', 'k2_tail', 'k3 k4', 987654, 'k5.k6'");
    String many =
        IntStream.range(0, 3000).mapToObj("'v.%d'"::formatted).collect(Collectors.joining(","));
    await().until(() -> dryRun("message = 'k1 (x)'").get("audit_rows").asInt() == 1);

    assertThat(
            List.of(
                "message LIKE 'k2\\_t%'",
                "match_phrase(message, 'K3  k4')",
                "n = 987654",
                "regexp_like(message, '^k5\\.k6$')",
                "lower(message) IN (" + many + ", 'k5.k6')"))
        .allMatch(predicate -> dryRun(predicate).get("audit_rows").asInt() == 1);
    assertThat(
            List.of(
                "message = 'k5'",
                "message <> 'k5.k6'",
                "n > 987654",
                "attr_get(attributes, 'k3') = 'k9'"))
        .allMatch(predicate -> dryRun(predicate).get("audit_rows").asInt() == 0);
  }

  @Test
  void taskWaitsForTheAuditRowOfAQueryThatIsStillRunning() throws IOException {
    server.commit(
        index, IntStream.range(0, 3000).mapToObj(UpkeepFixture::row).toArray(String[]::new));
    String slow =
        submitJob(
            "SELECT sum(a.n * b.n %% (c.n + d.n + 1)) FROM %1$s a, %1$s b, %1$s c, %1$s d -- r1secret"
                .formatted(index));
    String id = submitErasingAudit("message = 'r1secret'");
    Instant created = Instant.parse(task(id).get("created_at").asString());
    await().until(() -> server.clock.instant().isAfter(created.plusSeconds(2)));

    runTasks();
    assertThat(task(id).get("state").asString()).isEqualTo("running");
    expect(200, TestServer.send("DELETE", slow, new byte[0]));

    awaitDone(id);
    assertThat(task(id).get("audit_rows_deleted").asInt()).isOne();
  }

  private String submitErasingAudit(String predicate) {
    return expect(
            201, post(Map.of("index_id", index, "predicate_sql", predicate, "erase_audit", true)))
        .get("task_id")
        .asString();
  }

  private void awaitDone(String id) {
    await()
        .untilAsserted(
            () -> {
              runTasks();
              assertThat(task(id).get("state").asString()).isEqualTo("done");
            });
  }

  private static List<String> rejected(String name) {
    return server.column("SELECT document FROM rejected_documents WHERE index_id = '" + name + "'");
  }

  /** Returns the URL of its status. */
  private static String submitJob(String sql) {
    String request = TestServer.JSON.writeValueAsString(Map.of("query", sql, "priority", "batch"));
    return server.queryUrl()
        + expect(202, server.postQuery("/api/v1/sql", request)).get("status_url").asString();
  }

  private static String job(String sql) {
    String url = submitJob(sql);
    await()
        .until(
            () -> expect(200, TestServer.get(url)).get("status").asString(), "succeeded"::equals);
    return url;
  }

  @Test
  void rowsThatWereStillInAnActiveSegmentLeaveTheWalWithTheirIndex() throws IOException {
    server.bulk(index, List.of(document(1, "message", "unsealed-secret")));
    deleteIndex();

    server.drain();
    server.cleanUpAfter(Duration.ofMinutes(2));

    assertThat(filesThatHold("unsealed-secret")).isEmpty();
  }
}
