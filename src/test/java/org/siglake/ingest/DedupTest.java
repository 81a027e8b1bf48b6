package org.siglake.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.bulkBody;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.check.LostFiles;
import org.siglake.storage.warehouse.Warehouse;
import org.siglake.testing.FileTree;
import org.siglake.testing.ManualServer;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** What is sent again under its id or its key is stored once. */
class DedupTest {
  private static final String KEY = "Idempotency-Key";

  @TempDir static Path directory;
  private static ManualServer server;

  @BeforeAll
  static void start() {
    server = ManualServer.start(directory);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void createOfAKnownIdConflictsAndAnIndexAddsOnlyNewContent() {
    String index = "logstash-ids";
    assertThat(
            send(
                server,
                index,
                item("create", "a", 1),
                item("create", "a", 2),
                item("index", "b", 3)))
        .containsExactly(201, 409, 201);
    assertThat(send(server, index, item("create", "b", 4), item("create", "c", 5)))
        .containsExactly(409, 201);
    assertThat(
            send(
                server, index, item("index", "a", 1), item("index", "b", 3), item("index", "b", 6)))
        .allMatch(status -> status < 300);
    server.bulk(index, List.of("{\"message\":\"7\"}", "{\"message\":\"7\"}"));

    assertThat(rows(server, index)).containsExactly("1", "3", "5", "6", "7", "7");
    assertThat(send(server, "logstash-other", item("create", "a", 1))).containsExactly(201);
  }

  @Test
  void requestThatRepeatsItsKeyAddsNothingAndAnotherBodyIsRefused() {
    String body = bulkBody(Collections.nCopies(5000, "{}"));
    String logs = "{\"resourceLogs\":[{\"scopeLogs\":[{\"logRecords\":[{},{}]}]}]}";
    IntStream.range(0, 4)
        .parallel()
        .forEach(
            attempt -> {
              expect(200, server.postIngest("/fluentd/_bulk", body, KEY, "one"));
              expect(
                  200,
                  server.postIngest(
                      "/v1/logs", logs, KEY, "one", "Content-Type", "application/json"));
            });

    assertThat(
            expect(422, server.postIngest("/fluentd/_bulk", bulkBody(List.of("{}")), KEY, "one"))
                .toString())
        .contains("another body");
    assertThat(server.number("SELECT count(*) FROM fluentd")).isEqualTo(5000);
    assertThat(server.number("SELECT count(*) FROM events")).isEqualTo(2);
  }

  @Test
  void keysOutliveTheirSegmentsAndARestartButNotTheWindow() throws IOException {
    String index = "logstash-restart";
    send(server, index, item("create", "released", 1));
    server.drain();
    server.cleanUpAfter(Duration.ofMinutes(2));
    assertThat(FileTree.matching(directory, index + "/.*wal")).isEmpty();
    send(server, index, item("create", "waiting", 2));
    server.close();
    server = ManualServer.start(directory);

    String[] again = {item("create", "released", 3), item("create", "waiting", 4)};
    assertThat(send(server, index, again)).containsExactly(409, 409);
    server.clock.setShift(Duration.ofMinutes(61));
    assertThat(send(server, index, again)).containsExactly(201, 201);
    server.drain();
    server.clock.setShift(Duration.ZERO);
    assertThat(rows(server, index)).containsExactly("1", "2", "3", "4");
  }

  @Test
  void keysDieWithTheirIndex() throws IOException {
    String index = "logstash-deleted";
    send(server, index, item("create", "committed", 1));
    server.drain();
    send(server, index, item("create", "waiting", 2));
    String url = server.queryUrl() + "/api/v1/indexes/" + index;
    assertThat(TestServer.send("DELETE", url, new byte[0]).statusCode()).isEqualTo(204);

    String[] again = {item("create", "committed", 3), item("create", "waiting", 4)};
    assertThat(send(server, index, again)).containsExactly(201, 201);
    assertThat(send(server, index, again)).containsExactly(409, 409);
    assertThat(rows(server, index)).containsExactly("3", "4");
    server.drain();
    assertThat(rows(server, index)).containsExactly("3", "4");
  }

  @Test
  void repeatThatReachesAnotherReplicaIsTakenAndThenLeftOut() throws IOException {
    String index = "logstash-replicas";
    send(server, index, item("create", "committed", 1));
    server.drain();
    send(server, index, item("create", "waiting", 2));
    try (TestServer other = TestServer.startRole("ingest-server", directory)) {
      assertThat(
              send(
                  other,
                  index,
                  item("create", "committed", 3),
                  item("create", "new", 4),
                  item("create", "waiting", 5)))
          .containsExactly(201, 201, 201);
      assertThat(rows(server, index)).containsExactly("1", "2", "4");
    }
    server.drain();
    assertThat(rows(server, index)).containsExactly("1", "2", "4");
  }

  @Test
  void createIsNotUndoneByALaterIndexThatAnotherReplicaCommitsFirst() throws IOException {
    String index = "logstash-order";
    try (TestServer other =
        TestServer.startRole("ingest-server", directory, "--wal-max-age-secs=600")) {
      send(other, index, item("create", "a", 1), item("create", "b", 2));
      send(server, index, item("index", "a", 3), item("index", "b", 2));
      server.drain();
      assertThat(rows(server, index)).containsExactly("1", "2", "3");
    }
    server.drain();
    assertThat(rows(server, index)).containsExactly("1", "2", "3");
  }

  @Test
  void rowsOfADroppedFileCanBeSentAgain() throws IOException {
    String index = "logstash-lost";
    send(server, index, item("create", "a", 1));
    server.drain();
    Path file = FileTree.files(server.folder(index), ".parquet").get(0);
    Files.delete(file);
    LostFiles.Plan drop =
        server.bean(LostFiles.class).plan(Set.of(Warehouse.fileKey(file.toString())));
    assertThat(drop.commit().getAsBoolean()).isTrue();

    assertThat(send(server, index, item("create", "a", 1))).containsExactly(201);
    server.drain();
    JsonNode answer = server.sql("SELECT raw FROM \"" + index + "\"");
    assertThat(answer.at("/rows/0/raw").asString()).isEqualTo("1");
    assertThat(answer.at("/cost/warnings/0").asString()).contains(file.getFileName().toString());
  }

  private static String item(String action, String id, int message) {
    return "{\"%s\":{\"_id\":\"%s\"}}\n{\"message\":\"%s\"}\n".formatted(action, id, message);
  }

  private static List<Integer> send(TestServer to, String index, String... items) {
    JsonNode answer = expect(200, to.postIngest("/" + index + "/_bulk", String.join("", items)));
    return answer.findValues("status").stream().map(JsonNode::asInt).toList();
  }

  private static List<String> rows(TestServer from, String index) {
    return from.column("SELECT raw FROM \"" + index + "\" ORDER BY raw");
  }
}
