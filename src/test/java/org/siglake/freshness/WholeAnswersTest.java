package org.siglake.freshness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.siglake.testing.TestServer.bulkBody;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.siglake.testing.Damage;
import org.siglake.testing.FileTree;
import org.siglake.testing.ManualServer;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

/** An answer has every acknowledged row, or fails, or names the rows that are lost for good. */
@ServerTest(manual = true, flags = "--buffer-delta-max-bytes=40000")
class WholeAnswersTest {
  private static final String COUNT = "SELECT count(*) AS n FROM ";

  @Autowired private ManualServer server;

  @Test
  void ingestStopsBeforeABacklogOutgrowsWhatQueriesRead() {
    String body = bulkBody(List.of("{\"message\":\"" + "x".repeat(3000) + "\"}"));
    long acknowledged =
        IntStream.range(0, 20)
            .filter(request -> server.postIngest("/fluentd/_bulk", body).statusCode() == 200)
            .count();

    assertThat(acknowledged).isBetween(8L, 13L);
    assertThat(server.number(COUNT + "fluentd")).isEqualTo(acknowledged);
  }

  @Test
  void everyServerSeesTheNewestRowsOfEveryOther() {
    server.bulk("logstash-two", List.of("{}", "{}"));
    try (TestServer second = ManualServer.start(server.dataDirectory());
        TestServer reader = TestServer.startRole("query-server", server.dataDirectory())) {
      assertThat(reader.number(COUNT + "\"logstash-two\"")).isEqualTo(2);
      second.bulk("logstash-two", List.of("{}"));
      assertThat(reader.number(COUNT + "\"logstash-two\"")).isEqualTo(3);
      assertThat(second.number(COUNT + "\"logstash-two\"")).isEqualTo(3);
      server.bulk("logstash-two", List.of("{}"));
      assertThat(second.number(COUNT + "\"logstash-two\"")).isEqualTo(4);
      assertThat(server.number(COUNT + "\"logstash-two\"")).isEqualTo(4);
      assertThat(reader.number(COUNT + "\"logstash-two\"")).isEqualTo(4);
    }
  }

  @Test
  void queryServerFailsOnAnActiveSegmentThatIsDamagedOrOfANewerRelease() throws IOException {
    server.bulk("logstash-active", List.of("{}"));
    Path active =
        FileTree.files(server.dataDirectory().resolve("wal/lanes/default/logstash-active"), ".wal")
            .get(0);
    long firstFrameEnd = Files.size(active);
    server.bulk("logstash-active", List.of("{}"));
    byte[] intact = Files.readAllBytes(active);
    String count = COUNT + "\"logstash-active\"";
    String query = TestServer.JSON.writeValueAsString(Map.of("query", count));
    try (TestServer reader = TestServer.startRole("query-server", server.dataDirectory())) {
      Damage.flipBit(active, firstFrameEnd - 2, 0);
      assertThat(expect(503, reader.postQuery("/api/v1/sql", query)).toString())
          .contains("damaged");
      Files.write(active, intact);
      Damage.giveNewerVersion(active);
      assertThat(expect(503, reader.postQuery("/api/v1/sql", query)).toString())
          .contains("newer release");
      Files.write(active, intact);
      assertThat(reader.number(count)).isEqualTo(2);
    } finally {
      Files.write(active, intact);
    }
  }

  @Test
  void missingSegmentFailsQueriesUntilItIsBack() throws IOException {
    for (int segment = 0; segment < 2; segment++) {
      server.bulk("logstash-gap", List.of("{}"));
      server.seal();
    }
    Path first = sealed("logstash-gap").get(0);
    Path away = Files.move(first, server.dataDirectory().resolve("away"));
    try {
      String query = "{\"query\":\"SELECT count(*) AS n FROM \\\"logstash-ga*\\\"\"%s}";
      assertThat(expect(503, server.postQuery("/api/v1/sql", query.formatted(""))).toString())
          .contains(first.getFileName().toString(), "allow_partial");
      JsonNode partial =
          expect(200, server.postQuery("/api/v1/sql", query.formatted(",\"allow_partial\":true")));
      assertThat(partial.at("/rows/0/n").asInt()).isOne();
      assertThat(partial.at("/cost/warnings/0").asString()).contains("is missing");
    } finally {
      Files.move(away, first);
    }
    assertThat(server.number(COUNT + "\"logstash-gap\"")).isEqualTo(2);
  }

  @Test
  void destroyedRowsAreNamedByEachAnswerThatTheyTouchUntilTheRecordIsCleared() throws IOException {
    String record = "{\"timeUnixNano\":\"1700000000000000000\"}";
    server.otlp(List.of(record));
    server.otlp(List.of(record, record));
    server.seal();
    Path segment = sealed("events").get(0);
    Damage.flipBit(segment, Files.size(segment) - 20, 0);
    server.drain();
    server.cleanUpAfter(Duration.ofDays(2));

    JsonNode all = server.sql(COUNT + "events");
    assertThat(all.at("/rows/0/n").asInt()).isOne();
    assertThat(all.at("/cost/warnings/0").asString())
        .contains(segment.getFileName().toString(), "2 of its 3 rows are lost");
    assertThat(server.sql(COUNT + "events WHERE timestamp > '2024-01-01'").at("/cost/warnings"))
        .isEmpty();

    String records = server.queryUrl() + "/api/v1/lost-rows";
    JsonNode loss = expect(200, TestServer.get(records)).get(0);
    assertThat(loss.get("rows").asInt()).isEqualTo(2);
    assertThat(loss.get("earliest").asString()).startsWith("2023-11-14T22:13:20");
    String url = records + "/events/" + loss.get("id").asString();
    assertThat(TestServer.send("DELETE", url, new byte[0]).statusCode()).isEqualTo(204);
    assertThat(server.sql(COUNT + "events").at("/cost/warnings")).isEmpty();
    expect(404, TestServer.send("DELETE", url, new byte[0]));
  }

  @Test
  void committedSegmentGoesAfterAMinuteUnlessARunningQueryReadsIt() throws Exception {
    server.commit("logstash-free", "{}");
    server.bulk("logstash-held", Collections.nCopies(60, "{}"));
    String query =
        "SELECT a.raw, repeat('x', 500) FROM \"logstash-held\" a, \"logstash-held\" b, \"logstash-held\" c";
    HttpResponse<InputStream> export =
        TestServer.send(
            "POST",
            server.queryUrl() + "/api/v1/sql",
            TestServer.JSON.writeValueAsBytes(Map.of("query", query, "format", "csv")),
            HttpResponse.BodyHandlers.ofInputStream());
    try (InputStream unread = export.body()) {
      assertThat(unread.read()).isPositive();
      server.drain();
      server.cleanUpAfter(Duration.ofSeconds(70));
      assertThat(committed("logstash-free")).isEmpty();
      assertThat(committed("logstash-held")).hasSize(1);
    }
    await()
        .untilAsserted(
            () -> {
              server.cleanUpAfter(Duration.ofSeconds(70));
              assertThat(committed("logstash-held")).isEmpty();
            });
  }

  private List<Path> sealed(String index) throws IOException {
    return FileTree.matching(server.dataDirectory().resolve("wal"), "/" + index + "/sealed/.*");
  }

  private List<Path> committed(String index) throws IOException {
    return FileTree.matching(server.dataDirectory().resolve("wal"), "/" + index + "/committed/.*");
  }
}
