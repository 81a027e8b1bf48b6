package org.siglake.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.JarServer.Run;
import org.siglake.testing.Services;
import org.siglake.testing.TestServer;
import org.springframework.util.FileSystemUtils;

/** Runs the commands of docs/operations.md, as they are written there. */
@Tag("services")
class StoppedCopyTest {
  private static final Pattern SCRIPT = Pattern.compile("(?s)```sh\n(.*?)```");
  private static final String TEMPLATE =
      """
      {"template_id": "late", "index_id_patterns": ["%s"], "priority": 1, "doc_mapping": {
        "timestamp_field": "timestamp", "field_mappings": [
          {"name": "timestamp", "type": "datetime", "required": true}, {"name": "n", "type": "long"}]}}
      """;

  @TempDir Path directory;

  @Test
  void restoresADataDirectory() throws IOException {
    Path data = directory.resolve("data");
    Map<String, String> variables =
        Map.of("DATA", data.toString(), "BACKUP", directory.resolve("backup").toString());
    List<String> scripts = scripts("On one machine");
    assertThat(scripts).hasSize(2);
    try (TestServer server = TestServer.start(data, "--commit-max-age-secs=3600")) {
      fill(server);
    }
    follow(scripts.get(0), variables);
    assertThat(run(scripts.get(1), variables).status()).as("A restore over data").isNotZero();
    FileSystemUtils.deleteRecursively(data);

    follow(scripts.get(1), variables);
    try (TestServer server = TestServer.start(data)) {
      verify(server);
    }
  }

  @Test
  void restoresIntoAnotherDatabaseBucketAndVolume() throws IOException {
    Services lost = new Services();
    Path data = directory.resolve("lost");
    List<String> scripts = scripts("On Postgres and S3");
    assertThat(scripts).hasSize(3);
    try (TestServer server = TestServer.start(data, lost.flags("--commit-max-age-secs=3600"))) {
      server.bulkCommitted(
          "logs-early-default", List.of("{\"message\":\"before the first copy\"}"));
      follow(scripts.get(0), variables(lost, data));
      fill(server);
    }
    follow(scripts.get(1), variables(lost, data));
    assertThat(run(scripts.get(2), variables(lost, data)).status())
        .as("A restore over data")
        .isNotZero();
    FileSystemUtils.deleteRecursively(data);
    follow("rclone purge \"$WAREHOUSE\"", variables(lost, data));

    Services fresh = new Services();
    Path restored = directory.resolve("restored");
    follow(scripts.get(2), variables(fresh, restored));
    try (TestServer server = TestServer.start(restored, fresh.flags())) {
      assertThat(server.column("SELECT raw FROM \"logs-early-default\""))
          .containsExactly("before the first copy");
      verify(server);
    }
  }

  /** Leaves a row in a table, one that waits for its commit, and one that waits for its index. */
  private static void fill(TestServer server) {
    putTemplate(server, "app-*");
    server.bulkCommitted("events", List.of("{\"message\":\"committed\"}"));
    server.bulk("events", List.of("{\"message\":\"waiting\"}"));
    server.bulk("unresolved", List.of("{\"n\":7}"));
    assertThat(
            server.metric("siglake_ingest_rows_total")
                - server.metric("siglake_compactor_committed_rows_total"))
        .isGreaterThanOrEqualTo(2);
  }

  private static void verify(TestServer server) {
    server.bulkCommitted("events", List.of("{\"message\":\"later\"}"));
    assertThat(server.column("SELECT raw FROM events"))
        .containsExactlyInAnyOrder("committed", "waiting", "later");
    server.bulkCommitted("app-new", List.of("{\"n\":1}"));
    assertThat(server.column("SELECT n FROM \"app-new\"")).containsExactly("1");
    putTemplate(server, "unresolved");
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () -> assertThat(server.column("SELECT n FROM unresolved")).containsExactly("7"));
  }

  private static void putTemplate(TestServer server, String pattern) {
    TestServer.expect(
        200,
        TestServer.send(
            "PUT",
            server.queryUrl() + "/api/v1/index-templates/late",
            TEMPLATE.formatted(pattern).getBytes(UTF_8)));
  }

  private Map<String, String> variables(Services services, Path data) {
    Credentials credentials = Credentials.of(services);
    return Map.of(
        "BACKUP", directory.resolve("backup").toString(),
        "WAL", data.resolve("wal").toString(),
        "CATALOG", services.catalogUri(),
        "WAREHOUSE", "store:" + services.bucket() + "/logs",
        "RCLONE_CONFIG_STORE_TYPE", "s3",
        "RCLONE_CONFIG_STORE_PROVIDER", "Other",
        "RCLONE_CONFIG_STORE_ENDPOINT", services.endpoint().toString(),
        "RCLONE_CONFIG_STORE_ACCESS_KEY_ID", credentials.accessKey(),
        "RCLONE_CONFIG_STORE_SECRET_ACCESS_KEY", credentials.secretKey());
  }

  /** The shell blocks under a heading, in order. */
  private static List<String> scripts(String heading) throws IOException {
    String section =
        Files.readString(Path.of("docs/operations.md"))
            .split("### " + heading + "\n")[1]
            .split("\n##")[0];
    return SCRIPT.matcher(section).results().map(block -> block.group(1)).toList();
  }

  private static void follow(String script, Map<String, String> variables) throws IOException {
    Run run = run(script, variables);
    assertThat(run.status()).as(run.output()).isZero();
  }

  private static Run run(String script, Map<String, String> variables) throws IOException {
    return Tool.run(variables, List.of("sh", "-u", "-c", script));
  }
}
