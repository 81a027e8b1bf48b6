package org.siglake.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import org.siglake.testing.Damage;
import org.siglake.testing.FileTree;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

class RolesTest {
  @TempDir Path directory;

  @Test
  void routeAnswersOnlyOnItsOwnPort() {
    Map<String, Set<String>> portsOfRoute =
        Map.of(
            "GET /healthz", Set.of("ingest", "query", "metrics"),
            "GET /readyz", Set.of("ingest", "query", "metrics"),
            "GET /metrics", Set.of("metrics"),
            "GET /actuator/prometheus", Set.of("metrics"),
            "POST /v1/logs", Set.of("ingest"),
            "POST /api/v1/_elastic/_bulk", Set.of("ingest"),
            "POST /api/v1/sql", Set.of("query"),
            "GET /api/v1/sql", Set.of("query"),
            "GET /api/v1/indexes", Set.of("query"));
    try (TestServer server = TestServer.start(directory)) {
      portsOfRoute.forEach(
          (route, expected) -> {
            String[] words = route.split(" ");
            assertThat(List.of("ingest", "query", "metrics"))
                .filteredOn(
                    port ->
                        TestServer.send(
                                    words[0], server.addresses().get(port) + words[1], new byte[0])
                                .statusCode()
                            != 404)
                .as(route)
                .containsExactlyInAnyOrderElementsOf(expected);
          });
      assertThat(TestServer.get(server.queryUrl() + "/readyz").statusCode()).isEqualTo(200);
      assertThat(
              expect(404, TestServer.get(server.queryUrl() + "/nothing")).get("error").asString())
          .contains("/nothing");
    }
  }

  @Test
  void separateRolesShareOneDataDirectory() {
    try (TestServer ingest =
            TestServer.startRole("ingest-server", directory, "--wal-max-events=2");
        TestServer committedOnly =
            TestServer.startRole("query-server", directory, "--query-wal-buffer=false");
        TestServer fresh = TestServer.startRole("query-server", directory)) {
      assertThat(ingest.addresses()).containsOnlyKeys("ingest", "grpc", "metrics");
      assertThat(fresh.addresses()).containsOnlyKeys("query", "metrics");
      ingest.bulk("events", List.of("{}", "{}"));
      ingest.bulk("events", List.of("{}"));
      assertThat(fresh.number("SELECT count(*) FROM events")).isEqualTo(3);
      JsonNode behind = committedOnly.sql("SELECT count(*) AS n FROM events");
      assertThat(behind.at("/rows/0/n").asInt()).isZero();
      assertThat(behind.at("/cost/warnings/0").asString()).contains("3 rows of \"events\" wait");

      try (TestServer compactor =
          TestServer.startRole("compactor", directory, "--commit-max-age-secs=3600")) {
        assertThat(compactor.addresses()).containsOnlyKeys("metrics");
        ingest.bulkCommitted("events", List.of("{}"));
      }
      assertThat(committedOnly.number("SELECT count(*) FROM events")).isEqualTo(4);
      assertThat(fresh.number("SELECT count(*) FROM events")).isEqualTo(4);
    }
  }

  @Test
  void fileThatIsCutShortIsAnErrorAndNeverAnEmptyAnswer() throws IOException {
    try (TestServer server = TestServer.start(directory)) {
      server.bulkCommitted("events", List.of("{}"));
      for (Path manifest : FileTree.files(directory.resolve("warehouse"), "-m0.avro")) {
        Damage.truncate(manifest, 100);
      }
      expect(500, server.postQuery("/api/v1/sql", "{\"query\":\"SELECT count(*) FROM events\"}"));
    }
  }

  @Test
  void queryServerWithAnotherWalNeitherAnswersNorDeletesNorReportsLanes() {
    try (TestServer ingest =
            TestServer.startRole("ingest-server", directory, "--wal=" + directory.resolve("fast"));
        TestServer query = TestServer.startRole("query-server", directory)) {
      query.createIndex(
          ConfigJson.write(
              new IndexConfig(new IndexId("pay"), BuiltInTables.EVENTS.docMapping(), null, null)));
      ingest.bulk("pay", List.of("{}"));
      for (String route : List.of("DELETE /api/v1/indexes/pay", "GET /api/v1/lanes")) {
        String[] words = route.split(" ");
        assertThat(
                expect(500, TestServer.send(words[0], query.queryUrl() + words[1], new byte[0]))
                    .get("error")
                    .asString())
            .contains("--wal");
      }
      expect(200, TestServer.get(query.queryUrl() + "/api/v1/indexes/pay"));
      assertThat(
              expect(503, query.postQuery("/api/v1/sql", "{\"query\":\"SELECT * FROM pay\"}"))
                  .toString())
          .contains("--wal");
    }
  }

  @Test
  void takenPortIsReportedWithItsFlag() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      List<String> call =
          List.of("compactor", "--data-dir=" + directory, "--metrics-port=" + taken.getLocalPort());
      assertThatThrownBy(() -> TestServer.start(call))
          .hasMessageContainingAll("port " + taken.getLocalPort(), "--metrics-port");
    }
  }
}
