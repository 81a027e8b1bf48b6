package org.siglake.jar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.JarServer;
import org.siglake.testing.Seeds;
import org.siglake.testing.TestServer;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/**
 * Has a released jar write a data directory and stop with work left, and then holds this jar's
 * answers to that one's, before and after each has finished the work. {@code .ci/upgrade} runs it.
 */
class Upgrade {
  private static final Path RELEASED = Path.of(System.getProperty("released.jar", ""));
  private static final int BATCH_ROWS = 500;
  private static final String INDEX =
      """
      {"index_id": "app", "doc_mapping": {"timestamp_field": "timestamp", "tag_fields": ["level"],
        "default_search_fields": ["message"], "field_mappings": [
        {"name": "timestamp", "type": "datetime", "required": true},
        {"name": "n", "type": "long", "required": true},
        {"name": "message", "type": "text"}, {"name": "level", "type": "text", "tokenizer": "raw"}]}}""";
  private static final List<String> QUESTIONS =
      List.of(
          "SELECT * FROM app ORDER BY n",
          "SELECT * FROM events ORDER BY timestamp, raw",
          "SELECT count(*), min(timestamp), max(timestamp) FROM app",
          "SELECT level, count(*) FROM app GROUP BY 1 ORDER BY 1",
          "SELECT date_trunc('day', timestamp), sum(n) FROM app GROUP BY 1 ORDER BY 1",
          "SELECT n FROM app WHERE search('level:error AND \"disk full\"') ORDER BY n",
          "SELECT n FROM app WHERE match_terms(message, 'r4711') OR message LIKE '%r77%' ORDER BY n",
          "SELECT attr_get(attributes, 'user'), count(*) FROM app GROUP BY 1 ORDER BY 1",
          "SELECT count(*) FROM events WHERE search('r12*')",
          "SELECT document FROM rejected_documents ORDER BY 1");

  private final Random random = Seeds.random();
  private int rows;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  @Test
  void answersAsTheReleaseThatWroteTheData() throws IOException {
    String job = mergeFilesAndRunAJob();
    leaveSegmentsAndADeleteTask();
    Path data = directory.resolve("data");
    Path untouched = directory.resolve("untouched");
    FileSystemUtils.copyRecursively(data, untouched);

    List<List<JsonNode>> expected = answersBeforeAndAfterTheWork(RELEASED, job);
    FileSystemUtils.deleteRecursively(data);
    Files.move(untouched, data);

    assertThat(expected.get(0).get(0)).hasSize(rows);
    assertThat(expected.get(1).get(0).size()).isBetween(rows / 2, rows - 1);
    assertThat(answersBeforeAndAfterTheWork(JarServer.JAR, job)).isEqualTo(expected);
    JarServer.Run check = JarServer.run(directory, "check");
    assertThat(check.status()).as(check.output()).isZero();
  }

  private String mergeFilesAndRunAJob() throws IOException {
    try (JarServer server = launch(RELEASED, "serve", "--merge-quiet-secs=0")) {
      server.createIndex(INDEX);
      expect(
          200, server.postIngest("/app/_bulk", TestServer.bulkBody(List.of("{\"lacks\":\"n\"}"))));
      for (int batch = 0; batch < 16; batch++) {
        List<String> documents = documents();
        server.bulkCommitted("app", documents);
        server.bulkCommitted("events", documents);
      }
      await().atMost(Duration.ofMinutes(3)).until(() -> server.metric(Upkeep.MERGES) > 0);
      String request =
          "{\"query\": \"SELECT raw FROM events ORDER BY raw\", \"priority\": \"batch\"}";
      String job =
          "/api/v1/jobs/"
              + expect(202, server.postQuery("/api/v1/sql", request)).get("job_id").asString();
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> get(server, job).get("status").asString().equals("succeeded"));
      server.terminate();
      return job;
    }
  }

  /** The kill leaves an active segment, and the task's fence lies within it. */
  private void leaveSegmentsAndADeleteTask() throws IOException {
    try (JarServer ingester =
            launch(RELEASED, "ingest-server", "--wal-max-events=1200", "--wal-max-age-secs=3600");
        JarServer reader = launch(RELEASED, "query-server", "--query-wal-buffer-dir=data/wal")) {
      for (int batch = 0; batch < 4; batch++) {
        ingester.bulk("app", documents());
      }
      ingester.otlp(
          List.of(
              "{\"timeUnixNano\":\"1790000000000000001\",\"body\":{\"stringValue\":\"by OTLP\"}}"));
      expect(
          201,
          reader.postQuery(
              "/api/v1/delete-tasks", "{\"index_id\": \"app\", \"predicate_sql\": \"n % 7 = 0\"}"));
      ingester.bulk("app", documents());
    }
  }

  private List<List<JsonNode>> answersBeforeAndAfterTheWork(Path jar, String job)
      throws IOException {
    // It recovers the active segments, and seals them.
    try (JarServer ingester = launch(jar, "ingest-server")) {
      ingester.terminate();
    }
    List<JsonNode> before = answers(jar, job, "pending");
    JarServer.Run work = JarServer.run(JarServer.JAVA_HOME, jar, directory, "compactor", "--once");
    assertThat(work.status()).as(work.output()).isZero();
    return List.of(before, answers(jar, job, "done"));
  }

  private List<JsonNode> answers(Path jar, String job, String stateOfTheTask) throws IOException {
    try (JarServer server = launch(jar, "query-server", "--query-wal-buffer-dir=data/wal")) {
      assertThat(get(server, "/api/v1/delete-tasks").findValuesAsString("state"))
          .containsExactly(stateOfTheTask);
      List<JsonNode> answers = new ArrayList<>();
      QUESTIONS.forEach(question -> answers.add(server.sql(question).get("rows")));
      answers.add(get(server, job + "/result").get("rows"));
      answers.add(get(server, "/api/v1/indexes/app").get("doc_mapping"));
      assertThat(answers).allMatch(answer -> !answer.isEmpty());
      return answers;
    }
  }

  private List<String> documents() {
    List<String> documents = new ArrayList<>();
    for (int i = 0; i < BATCH_ROWS; i++, rows++) {
      documents.add(
          """
          {"timestamp":"%s","n":%d,"message":"request r%2$d: %s","level":"%s","user":"u%d"}"""
              .formatted(
                  Instant.parse("2026-10-01T00:00:00Z").plusSeconds(rows * 20L),
                  rows,
                  random.nextBoolean() ? "disk full" : "done in Zürich",
                  random.nextInt(5) == 0 ? "error" : "info",
                  random.nextInt(20)));
    }
    return documents;
  }

  private JarServer launch(Path jar, String... arguments) throws IOException {
    return JarServer.launch(JarServer.JAVA_HOME, jar, directory, arguments);
  }

  private static JsonNode get(TestServer server, String path) {
    return expect(200, TestServer.get(server.queryUrl() + path));
  }
}
