package org.siglake.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.siglake.compaction.merge.Merger;
import org.siglake.retention.deletion.DeleteRunner;
import org.siglake.testing.ManualServer;
import org.siglake.testing.TestServer;
import org.springframework.util.FileSystemUtils;

/**
 * Writes a data directory like the one that {@link FixtureTest} opens, for a new release. The build
 * leaves it out: run {@code mvn test -Dtest=WriteFixture -Dfixture=release-VERSION}.
 */
class WriteFixture {
  /** Iceberg records absolute locations, so this one must say nothing of the machine. */
  private static final Path NEUTRAL = Path.of("/tmp/siglake-fixture");

  private static final String MAPPING =
      """
      "doc_mapping": {"timestamp_field": "timestamp", "tag_fields": ["level"],
        "default_search_fields": ["message"], "field_mappings": [
        {"name": "timestamp", "type": "datetime", "required": true},
        {"name": "n", "type": "long", "required": true},
        {"name": "message", "type": "text"},
        {"name": "level", "type": "text", "tokenizer": "raw"},
        {"name": "ratio", "type": "double"},
        {"name": "ok", "type": "bool"},
        {"name": "body", "type": "bytes"},
        {"name": "extra", "type": "json"}]}""";

  @Test
  void write() throws IOException {
    FileSystemUtils.deleteRecursively(NEUTRAL);
    try (ManualServer server =
        ManualServer.start(
            NEUTRAL,
            "--promote-attr=zone:zone:string",
            "--merge-quiet-secs=0",
            "--max-snapshots=2")) {
      fill(server);
    }
    FileSystemUtils.deleteRecursively(NEUTRAL.resolve("spill"));
    Path fixture = FixtureTest.FIXTURE.resolveSibling(System.getProperty("fixture", ""));
    assertThat(fixture).as("the new directory that -Dfixture names").doesNotExist();
    FileSystemUtils.copyRecursively(NEUTRAL, fixture);
    FileSystemUtils.deleteRecursively(NEUTRAL);
  }

  private static void fill(ManualServer server) throws IOException {
    String template =
        "{\"template_id\": \"apps\", \"index_id_patterns\": [\"app-*\"], %s}".formatted(MAPPING);
    put(server, "index-templates/apps", template);
    server.commit(
        "events",
        "{\"@timestamp\":\"2026-10-01T08:00:00Z\",\"message\":\"disk full\",\"zone\":\"a\"}");
    server.commit("app-old", row(0));
    TestServer.send("DELETE", server.queryUrl() + "/api/v1/indexes/app-old", new byte[0]);
    server.commit("app-logs", row(1), row(2), "{\"message\":\"lacks n\"}");
    server.commit("app-logs", row(3), row(4));
    server.bean(Merger.class).step(server.table("app-logs"), () -> {});
    delete(server, "n = 2");
    server.bean(DeleteRunner.class).runAll();
    server.cleanUpAfter(Duration.ZERO);
    put(
        server,
        "saved-searches/errors",
        "{\"name\": \"Errors\", \"index\": \"events\", \"search\": \"level:error\"}");
    put(server, "alert-rules/disks", "{\"search\": \"disk\", \"every\": \"1m\"}");
    expect(200, server.postIngest("/events/_bulk", FixtureTest.KEYED));

    // Left undone: a task whose fence lies inside a segment that is not committed.
    server.bulk("app-logs", List.of(row(5), row(6)));
    delete(server, "n >= 6");
    server.bulk("app-logs", List.of(row(7)));
    server.sql("SELECT 'audited'");
  }

  private static void delete(ManualServer server, String predicate) {
    expect(
        201,
        server.postQuery(
            "/api/v1/delete-tasks",
            "{\"index_id\": \"app-logs\", \"predicate_sql\": \"%s\"}".formatted(predicate)));
  }

  private static String row(int n) {
    return """
        {"timestamp":"2026-10-01T08:00:0%1$dZ","n":%1$d,"message":"request r%1$d done","level":"info",\
        "ratio":0.5,"ok":true,"body":"AAE=","extra":{"a":[1]},"user":"u%1$d"}"""
        .formatted(n);
  }

  private static void put(ManualServer server, String path, String json) {
    HttpResponse<String> answer =
        TestServer.send("PUT", server.queryUrl() + "/api/v1/" + path, json.getBytes(UTF_8));
    assertThat(answer.statusCode()).as(answer.body()).isIn(200, 201);
  }
}
