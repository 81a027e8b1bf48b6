package org.siglake.sqlapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

@ServerTest
class TailApiTest {
  @Autowired private TestServer server;

  @Test
  void startsWithTheNewestRowsAndGivesAnAnswerAgainForItsCursor() {
    server.bulk("logstash-start", rows(0, 5));
    Reader reader = new Reader(server, "logstash-start");

    assertThat(reader.next(2)).containsExactly("row 3", "row 4");
    String cursor = reader.cursor;
    server.bulkCommitted("logstash-start", rows(5, 7));
    assertThat(reader.next(2)).containsExactly("row 5", "row 6");
    assertThat(reader.next(2)).isEmpty();
    reader.cursor = cursor;
    assertThat(reader.next(2)).containsExactly("row 5", "row 6");
  }

  @Test
  void countsTheRowsThatItSkips() {
    server.bulk("logstash-burst", rows(0, 1));
    Reader reader = new Reader(server, "logstash-burst");
    reader.next(0);
    server.bulk("logstash-burst", rows(1, 4));
    reader.next(500);
    server.bulk("logstash-burst", rows(4, 1204));

    assertThat(reader.next(500)).hasSize(500).startsWith("row 704").endsWith("row 1203");
    assertThat(reader.page.get("skipped").asLong()).isEqualTo(700);
    assertThat(reader.next(500)).isEmpty();
  }

  @Test
  void givesEachRowOnceWhileSendersOvertakeEachOther() {
    server.bulk("logstash-race", rows(0, 1));
    Reader reader = new Reader(server, "logstash-race");
    List<String> read = new ArrayList<>(reader.next(1));
    CompletableFuture<?>[] senders = new CompletableFuture<?>[4];
    Arrays.setAll(
        senders,
        sender ->
            CompletableFuture.runAsync(
                () ->
                    IntStream.range(0, 20)
                        .map(i -> 1 + 200 * (20 * sender + i))
                        .forEach(from -> server.bulk("logstash-race", rows(from, from + 200))),
                task -> new Thread(task).start()));

    while (!CompletableFuture.allOf(senders).isDone()) {
      read.addAll(reader.next(50_000));
    }
    do {
      read.addAll(reader.next(50_000));
    } while (reader.page.get("more").asBoolean());

    assertThat(read).hasSize(16_001);
    assertThat(Set.copyOf(read)).hasSize(16_001);
  }

  @Test
  void givesARowThatBecomesVisibleAfterALaterOne(@TempDir Path directory) {
    try (TestServer query =
            TestServer.startRole("query-server", directory, "--query-wal-buffer=false");
        TestServer quick =
            TestServer.start(directory, "--wal-max-events=1", "--commit-max-bytes=1");
        TestServer slow =
            TestServer.startRole(
                "ingest-server", directory, "--wal-max-events=2", "--wal-max-age-secs=60")) {
      Reader reader = new Reader(query, "events");
      reader.next(10);
      List<String> read = new ArrayList<>();

      slow.bulk("events", rows(0, 1));
      quick.bulk("events", rows(1, 2));
      await().until(() -> read.addAll(reader.next(10)));
      assertThat(read).containsExactly("row 1");
      slow.bulk("events", rows(2, 3));
      await().until(() -> read.addAll(reader.next(10)) && read.size() >= 3);

      assertThat(read).containsExactlyInAnyOrder("row 0", "row 1", "row 2");
    }
  }

  @Test
  void spreadsLargeRowsOverSeveralAnswers() {
    server.bulk("logstash-large", rows(0, 1));
    Reader reader = new Reader(server, "logstash-large");
    reader.next(0);
    server.bulk(
        "logstash-large", Collections.nCopies(5, "{\"message\":\"" + "x ".repeat(400_000) + "\"}"));

    assertThat(reader.next(10)).hasSize(3);
    assertThat(reader.page.get("more").asBoolean()).isTrue();
    assertThat(reader.next(10)).hasSize(2);
    assertThat(reader.page.get("more").asBoolean()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"cursor": "1.5"}           | cursor
          {"cursor": "1.0.1.zzzzzz"}  | cursor
          {"limit": 50001}            | limit
          {"search": "(a", "limit":0} | never closed
          {"index": "nowhere"}        | nowhere
          {"query": "a"}              | cursor, index, limit, search
          """)
  void namesWhatIsWrongWithARequest(String body, String cause) {
    assertThat(
            TestServer.expect(400, server.postQuery("/api/v1/tail", body)).get("error").asString())
        .contains(cause);
  }

  private static List<String> rows(int from, int to) {
    return IntStream.range(from, to).mapToObj("{\"message\":\"row %s\"}"::formatted).toList();
  }

  private static final class Reader {
    private final TestServer server;
    private final String index;
    private String cursor;
    private JsonNode page;

    Reader(TestServer server, String index) {
      this.server = server;
      this.index = index;
    }

    List<String> next(int limit) {
      String body =
          TestServer.JSON
              .createObjectNode()
              .put("index", index)
              .put("limit", limit)
              .put("cursor", cursor)
              .toString();
      page = TestServer.expect(200, server.postQuery("/api/v1/tail", body));
      cursor = page.get("cursor").asString();
      return page.get("rows").valueStream().map(row -> row.get("raw").asString()).toList();
    }
  }
}
