package org.siglake.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.storage.database.Statements;
import org.siglake.testing.FileTree;
import org.siglake.testing.Relay;
import org.siglake.testing.Relay.Link;
import org.siglake.testing.Services;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** An ingester, two compactors and two query servers on Postgres and S3. */
@Tag("services")
class ReplicasTest {
  private static final String FETCHED = "siglake_cache_fetched_files_total";
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final List<TestServer> SERVERS = new ArrayList<>();

  @TempDir static Path directory;
  private static Services services;
  private static Relay postgres;
  private static Relay s3;
  private static TestServer ingest;
  private static TestServer compactor;
  private static TestServer query;
  private static TestServer cramped;

  @BeforeAll
  static void start() throws IOException {
    services = new Services();
    postgres = services.relayToPostgres();
    s3 = services.relayToS3();
    ingest = start("ingest-server", "--wal-max-age-secs=1");
    compactor = start("compactor", "--commit-max-age-secs=1");
    start("compactor", "--commit-max-age-secs=1");
    query = start("query-server");
    cramped = start("query-server", "--cache-max-bytes=64KiB");
  }

  @AfterEach
  void mendLinks() {
    postgres.set(Link.OPEN);
    s3.set(Link.OPEN);
    await().atMost(PATIENCE).until(() -> SERVERS.stream().allMatch(ReplicasTest::isReady));
  }

  @AfterAll
  static void stop() throws IOException {
    SERVERS.forEach(TestServer::close);
    postgres.close();
    s3.close();
  }

  @Test
  void fetchesOnlyWhatPruningLeavesAndOnlyOnce() {
    ingest.bulkCommitted(
        "logstash-days", List.of(onDay(1, "one"), onDay(2, "two"), onDay(3, "three")));
    String sql = "SELECT raw FROM \"logstash-days\" WHERE timestamp >= '2026-10-02' ORDER BY 1";
    double before = query.metric(FETCHED);

    expect(200, post(query, "/api/v1/sql", Map.of("query", sql, "dry_run", true)));
    expect(200, post(query, "/api/v1/sql/explain", Map.of("query", sql)));
    assertThat(query.metric(FETCHED)).isEqualTo(before);

    assertThat(query.column(sql)).containsExactly("three", "two");
    assertThat(query.column(sql)).containsExactly("three", "two");
    assertThat(expect(200, post(query, "/api/v1/sql/explain", Map.of("query", sql))).toString())
        .containsIgnoringCase("parquet");
    assertThat(query.metric(FETCHED)).isEqualTo(before + 2);
  }

  @Test
  void queryLargerThanTheCacheNamesTheWayOut() {
    ingest.bulkCommitted("logstash-large", List.of(onDay(1, noise(200_000)), onDay(2, "small")));
    String sql = "SELECT max(length(raw)) FROM \"logstash-large\"";

    assertThat(expect(413, ask(cramped, sql)).get("error").asString())
        .contains("--cache-max-bytes");
    assertThat(cramped.number(sql + " WHERE timestamp >= '2026-10-02'")).isEqualTo(5);
  }

  @Test
  void downloadThatIsCutOffIsAnErrorAndThenForgotten() {
    ingest.bulkCommitted("logstash-cut", List.of(onDay(1, noise(2_000_000))));
    String sql = "SELECT max(length(raw)) FROM \"logstash-cut\"";

    s3.cutAfter(500_000);
    expect(503, ask(query, sql));
    mendLinks();
    await().atMost(PATIENCE).until(() -> ask(query, sql).statusCode() == 200);
    assertThat(query.number(sql)).isEqualTo(2_000_000);
  }

  @Test
  void leavesALaneToTheCompactorThatHasClaimedIt() {
    Statements database = new Statements(services.database());
    database.update(
        "INSERT INTO siglake_claims_v1 VALUES ('drain default/logstash-held', 'rival', ?)",
        Long.MAX_VALUE);
    ingest.bulk("logstash-held", List.of("{}"));
    for (int round = 0; round < 3; round++) {
      ingest.bulkCommitted("logstash-free", List.of("{}"));
    }
    assertThat(uncommittedRows("logstash-held")).isOne();

    database.update("UPDATE siglake_claims_v1 SET expires_millis = 0 WHERE holder = 'rival'");
    awaitCount("logstash-held", 1);
  }

  @Test
  void indexDeletedThroughOneReplicaComesBackEmptyOnTheOther() {
    ingest.bulkCommitted("logstash-gone", List.of("{}", "{}"));
    awaitCount("logstash-gone", 2);
    String url = cramped.queryUrl() + "/api/v1/indexes/logstash-gone";
    assertThat(TestServer.send("DELETE", url, new byte[0]).statusCode()).isEqualTo(204);

    expect(400, ask(query, "SELECT * FROM \"logstash-gone\""));
    ingest.bulkCommitted("logstash-gone", List.of("{}"));
    awaitCount("logstash-gone", 1);
  }

  @Test
  void jobOfOneReplicaIsSeenAndReadThroughTheOther() {
    ingest.bulkCommitted("logstash-job", List.of(onDay(1, "a"), onDay(2, "b")));
    String sql = "SELECT raw FROM \"logstash-job\" ORDER BY 1";
    JsonNode job =
        expect(
            202,
            post(query, "/api/v1/sql", Map.of("query", sql, "priority", "batch", "format", "csv")));

    String status = cramped.queryUrl() + job.get("status_url").asString();
    await()
        .atMost(PATIENCE)
        .until(
            () -> expect(200, TestServer.get(status)).get("status").asString(),
            "succeeded"::equals);
    assertThat(TestServer.get(cramped.queryUrl() + job.get("result_url").asString()).body())
        .isEqualTo("raw\na\nb\n");
  }

  @Test
  void erasedRowsLeaveTheTableAndTheCacheOfEveryProcess() throws IOException {
    ingest.bulkCommitted("logstash-delete", List.of(onDay(1, "keep"), onDay(1, "erase")));
    assertThat(query.column("SELECT max(raw || host) FROM \"logstash-delete\"")).hasSize(1);
    List<Path> copies =
        FileTree.files(directory.resolve("cache"), ".parquet").stream()
            .filter(copy -> copy.toString().contains("logstash-delete"))
            .toList();
    assertThat(copies).isNotEmpty();
    Map<String, String> task =
        Map.of("index_id", "logstash-delete", "predicate_sql", "raw = 'erase'");
    expect(201, post(query, "/api/v1/delete-tasks", task));

    awaitCount("logstash-delete", 1);
    assertThat(cramped.column("SELECT raw FROM \"logstash-delete\"")).containsExactly("keep");
    String name = copies.get(0).getFileName().toString();
    await()
        .atMost(PATIENCE)
        .until(() -> FileTree.files(directory.resolve("cache"), name).isEmpty());
  }

  @ParameterizedTest
  @CsvSource({"catalog, CUT", "warehouse, CUT", "catalog, SILENT", "warehouse, SILENT"})
  void ingestGoesOnThroughAnOutageAndTheOthersHeal(String service, Link fault) {
    String index = ("logstash-" + service + "-" + fault).toLowerCase(Locale.ROOT);
    ingest.bulkCommitted(index, List.of("{}"));

    (service.equals("catalog") ? postgres : s3).set(fault);
    ingest.bulk(index, List.of("{}"));
    await().atMost(PATIENCE).until(() -> !isReady(query) && !isReady(compactor));
    HttpResponse<String> refusal = ask(query, "SELECT raw FROM \"" + index + "\"");
    assertThat(expect(503, refusal).get("error").asString())
        .startsWith("The " + service + " does not answer");
    assertThat(refusal.headers().firstValue("Retry-After")).isPresent();
    assertThat(query.metric("siglake_storage_up{storage=\"" + service + "\"}")).isZero();
    assertThat(TestServer.get(query.queryUrl() + "/healthz").statusCode()).isEqualTo(200);
    assertThat(isReady(ingest)).isTrue();
    ingest.bulk(index, List.of("{}"));

    mendLinks();
    awaitCount(index, 3);
  }

  @Test
  void ingesterStartsWhileBothServicesAreAway() {
    postgres.set(Link.CUT);
    s3.set(Link.CUT);
    start("ingest-server", "--wal-max-age-secs=1").bulk("logstash-early", List.of("{}"));
    mendLinks();
    awaitCount("logstash-early", 1);
  }

  @Test
  void wrongPasswordStopsTheStartAndIsNotRepeated() {
    assertThatThrownBy(() -> start("compactor", "--catalog-password=hunter2"))
        .hasMessageContainingAll("--catalog-uri", "password authentication failed")
        .hasMessageNotContaining("hunter2");
  }

  private static TestServer start(String role, String... flags) {
    TestServer server = TestServer.startRole(role, directory, services.flags(postgres, s3, flags));
    SERVERS.add(server);
    return server;
  }

  private static boolean isReady(TestServer server) {
    return TestServer.get(server.addresses().get("metrics") + "/readyz").statusCode() == 200;
  }

  private static void awaitCount(String index, long rows) {
    String sql = "SELECT count(raw) FROM \"" + index + "\"";
    await().atMost(PATIENCE).untilAsserted(() -> assertThat(query.number(sql)).isEqualTo(rows));
    await().atMost(PATIENCE).untilAsserted(() -> assertThat(uncommittedRows(index)).isZero());
  }

  private static long uncommittedRows(String index) {
    return expect(200, TestServer.get(query.queryUrl() + "/api/v1/lanes"))
        .valueStream()
        .filter(lane -> lane.get("index_id").asString().equals(index))
        .mapToLong(lane -> lane.get("pending_rows").asLong())
        .sum();
  }

  private static HttpResponse<String> ask(TestServer server, String sql) {
    return post(server, "/api/v1/sql", Map.of("query", sql));
  }

  private static HttpResponse<String> post(TestServer server, String path, Map<String, ?> body) {
    return server.postQuery(path, TestServer.JSON.writeValueAsString(body));
  }

  private static String onDay(int day, String message) {
    return "{\"@timestamp\":\"2026-10-0" + day + "T12:00:00Z\",\"message\":\"" + message + "\"}";
  }

  /** Text that hardly compresses. */
  private static String noise(int length) {
    byte[] bytes = new byte[length];
    new Random(length).nextBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes).substring(0, length);
  }
}
