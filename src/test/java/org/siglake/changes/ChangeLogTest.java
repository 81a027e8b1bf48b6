package org.siglake.changes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.bulkBody;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.Commands;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** Each test is a tenant of its own, whose token is its name. */
class ChangeLogTest {
  private static final String MAPPING =
      """
      "doc_mapping": {"timestamp_field": "t", "field_mappings": [
        {"name": "t", "type": "datetime", "required": true}, {"name": "m", "type": "text"}]}""";
  private static final String INDEX = "{\"index_id\": \"app\", " + MAPPING + "}";

  private static TestServer server;
  private static Path directory;

  @BeforeAll
  static void start(@TempDir Path temporary) throws IOException {
    directory = temporary;
    List<String> tokens =
        Stream.of("routes", "pattern", "quiet", "pages", "blocked", "commands")
            .map("{\"token\":\"%1$s\",\"subject\":\"%1$s-admin\",\"tenant\":\"%1$s\"}"::formatted)
            .toList();
    Path file = Files.writeString(directory.resolve("tokens.json"), tokens.toString());
    server = TestServer.start(directory, "--auth-tokens-file=" + file);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  private static HttpResponse<String> send(String token, String method, String path, String body) {
    return TestServer.send(
        method,
        server.queryUrl() + "/api/v1" + path,
        body.getBytes(UTF_8),
        "Authorization",
        "Bearer " + token);
  }

  private static JsonNode changes(String token, String filter) {
    return expect(200, send(token, "GET", "/changes" + filter, ""));
  }

  @Test
  void eachChangeNamesItsAuthorAndWhatItTouchedButNoPredicate() {
    expect(201, send("routes", "POST", "/indexes", INDEX));
    String task =
        expect(
                201,
                send(
                    "routes",
                    "POST",
                    "/delete-tasks",
                    "{\"index_id\": \"app\", \"predicate_sql\": \"m = 'hunter2'\"}"))
            .get("task_id")
            .asString();
    String brief = INDEX.replaceFirst(",", ", \"retention\": {\"period_secs\": 9},");
    expect(200, send("routes", "PUT", "/indexes/app", brief));
    send("routes", "DELETE", "/indexes/app", "");
    String template = "{\"template_id\": \"t\", \"index_id_patterns\": [\"x\"], " + MAPPING + "}";
    expect(200, send("routes", "PUT", "/index-templates/t", template));
    send("routes", "DELETE", "/index-templates/t", "");
    server.postIngest("/typo/_bulk", bulkBody(List.of("{}")), "Authorization", "Bearer routes");
    send("routes", "DELETE", "/indexes/typo", "");

    JsonNode changes = changes("routes", "").get("changes");
    assertThat(changes)
        .map(change -> change.get("action").asString() + " " + change.get("targets"))
        .containsExactly(
            "DELETE /api/v1/indexes/typo [\"typo\"]",
            "DELETE /api/v1/index-templates/t [\"t\"]",
            "PUT /api/v1/index-templates/t [\"t\"]",
            "DELETE /api/v1/indexes/app [\"app\"]",
            "PUT /api/v1/indexes/app [\"app\"]",
            "POST /api/v1/delete-tasks [\"app\",\"" + task + "\"]",
            "POST /api/v1/indexes [\"app\"]");
    assertThat(changes.findValuesAsString("subject")).containsOnly("routes-admin");
    assertThat(changes.findValuesAsString("address")).containsOnly("127.0.0.1");
    assertThat(changes.findValuesAsString("outcome")).containsOnly("succeeded");
    assertThat(changes.toString()).doesNotContain("hunter2");
  }

  @Test
  void taskForAPatternIsFoundUnderEachIndexThatItCovers() {
    for (String id : List.of("app-1", "app-2")) {
      expect(201, send("pattern", "POST", "/indexes", "{\"index_id\": \"" + id + "\"}"));
    }
    String task = "{\"index_id\": \"app-*\", \"predicate_sql\": \"raw = 'x'\"}";
    expect(201, send("pattern", "POST", "/delete-tasks", task));

    for (String id : List.of("app-1", "app-2")) {
      assertThat(changes("pattern", "?target=" + id).findValuesAsString("action"))
          .containsExactly("POST /api/v1/delete-tasks", "POST /api/v1/indexes");
    }
  }

  @Test
  void whatChangesNothingLeavesNoRecord() {
    expect(400, send("quiet", "POST", "/indexes", "{"));
    expect(404, send("quiet", "DELETE", "/indexes/absent", ""));
    expect(200, send("quiet", "POST", "/sql", "{\"query\": \"SELECT 1\"}"));
    expect(200, send("quiet", "GET", "/indexes", ""));
    String trial =
        "{\"index_id\": \"events\", \"predicate_sql\": \"raw = 'x'\", \"dry_run\": true}";
    expect(200, send("quiet", "POST", "/delete-tasks", trial));

    assertThat(changes("quiet", "").get("changes")).isEmpty();
  }

  @Test
  void listIsFilteredAndPaged() {
    for (String id : List.of("a", "b", "c")) {
      expect(201, send("pages", "POST", "/indexes", INDEX.replace("\"app\"", '"' + id + '"')));
    }

    JsonNode first = changes("pages", "?limit=2");
    assertThat(first.get("more").asBoolean()).isTrue();
    JsonNode rest = changes("pages", "?before=" + first.at("/changes/1/time").asString());
    assertThat(rest.findValues("targets")).hasToString("[[\"a\"]]");
    assertThat(rest.get("more").asBoolean()).isFalse();
    assertThat(changes("pages", "?target=b&subject=pages-admin").get("changes")).hasSize(1);
    assertThat(changes("pages", "?subject=other").get("changes")).isEmpty();
    assertThat(expect(400, send("pages", "GET", "/changes?before=20270105", "")).toString())
        .contains("20270105", "such as");
    assertThat(changes("pages", "?before=-999999999-01-01T00:00:00%2B18:00").get("changes"))
        .isEmpty();
    expect(400, send("pages", "GET", "/changes?limit=0", ""));
  }

  @Test
  void changeThatCannotBeRecordedIsNotMade() throws IOException {
    Path records = Files.createDirectories(directory.resolve("warehouse/_siglake/changes"));
    Path obstacle = Files.createFile(records.resolve("blocked"));

    expect(503, send("blocked", "POST", "/indexes", INDEX));
    expect(404, send("blocked", "GET", "/indexes/app", ""));
    Files.delete(obstacle);
    expect(201, send("blocked", "POST", "/indexes", INDEX));
  }

  @Test
  void commandThatEmptiesTheAuditIsRecordedWhereItCannotErase() {
    expect(201, send("commands", "POST", "/indexes", INDEX));

    Commands.run(List.of("audit-rotate", "--data-dir=" + directory, "--tenant=commands"));

    JsonNode changes = changes("commands", "").get("changes");
    assertThat(changes.findValuesAsString("action"))
        .containsExactly("audit-rotate", "POST /api/v1/indexes");
    assertThat(changes.at("/0/subject").asString()).isEqualTo(System.getProperty("user.name"));
    assertThat(changes.at("/0/targets/0").asString()).isEqualTo("query_audit");
  }
}
