package org.siglake.templates;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

@ServerTest(flags = "--wal-max-events=2")
class TemplateRoutesTest {
  @Autowired private TestServer server;
  private static Path config;

  @BeforeAll
  static void start(@Autowired TestServer server) {
    config = server.dataDirectory().resolve("warehouse/_siglake/config");
  }

  /** The name of its second field tells which template an index came from. */
  static String template(String id, String pattern, int priority, String field) {
    return """
        {"template_id": "%s", "index_id_patterns": ["%s"], "priority": %s, "retention": {"period_secs": 60},
         "doc_mapping": {"timestamp_field": "t", "field_mappings": [
           {"name": "t", "type": "datetime", "required": true}, {"name": "%s", "type": "text"}]}}
        """
        .formatted(id, pattern, priority, field);
  }

  private HttpResponse<String> send(String method, String id, String body) {
    return TestServer.send(
        method, server.queryUrl() + "/api/v1/index-templates/" + id, body.getBytes(UTF_8));
  }

  private HttpResponse<String> index(String id) {
    return TestServer.get(server.queryUrl() + "/api/v1/indexes/" + id);
  }

  private String secondFieldOfNew(String index) {
    server.bulkCommitted(index, List.of("{}"));
    return expect(200, index(index)).at("/doc_mapping/field_mappings/1/name").asString();
  }

  private JsonNode lane(String index) {
    return expect(200, TestServer.get(server.queryUrl() + "/api/v1/lanes"))
        .valueStream()
        .filter(lane -> lane.get("index_id").asString().equals(index))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void indexKeepsTheCopyThatItGotAtItsFirstDrain() throws IOException {
    JsonNode stored = expect(200, send("PUT", "daily", template("daily", "app-*", 1, "first")));
    assertThat(
            TestServer.JSON
                .readTree(config.resolve("index_templates/default/daily.json"))
                .get("template"))
        .isEqualTo(stored);
    assertThat(secondFieldOfNew("app-1")).isEqualTo("first");
    assertThat(expect(200, index("app-1")).at("/retention/period_secs").asInt()).isEqualTo(60);

    expect(200, send("PUT", "daily", template("daily", "app-*", 1, "second")));
    assertThat(secondFieldOfNew("app-1")).isEqualTo("first");
    assertThat(secondFieldOfNew("app-2")).isEqualTo("second");

    assertThat(send("DELETE", "daily", "").statusCode()).isEqualTo(204);
    assertThat(config.resolve("index_templates/default/daily.json"))
        .hasContent("{\"template_id\":\"daily\",\"template\":null}");
    expect(404, send("DELETE", "daily", ""));
    expect(200, index("app-2"));
  }

  @Test
  void builtInBeatsANegativePriorityIsReplacedByItsIdAndComesBack() {
    assertThat(
            expect(200, TestServer.get(server.queryUrl() + "/api/v1/index-templates"))
                .findValuesAsString("template_id"))
        .contains("siglake-logs", "siglake-shippers", "siglake-traces");
    expect(200, send("PUT", "low", template("low", "siglake-*", -1, "low")));
    assertThat(secondFieldOfNew("siglake-logs-1")).isEqualTo("host");
    assertThat(secondFieldOfNew("siglake-traces-1")).isEqualTo("trace_id");

    expect(200, send("PUT", "siglake-logs", template("siglake-logs", "nothing", 9, "own")));
    assertThat(secondFieldOfNew("siglake-logs-2")).isEqualTo("low");
    send("DELETE", "siglake-logs", "");
    assertThat(secondFieldOfNew("siglake-logs-3")).isEqualTo("host");
    assertThat(expect(400, send("DELETE", "siglake-logs", "")).get("error").asString())
        .contains("built in");
  }

  @Test
  void firstRowOfAnIndexThatATemplateMatchesIsVisibleAtOnce() {
    server.bulk("filebeat-9.1.0", List.of("{\"message\":\"first\"}"));
    assertThat(server.column("SHOW TABLES")).contains("filebeat-9-1-0");
    server.bulk("fluentd", List.of("{\"message\":\"first\"}"));
    assertThat(server.column("SELECT raw FROM fluentd")).containsExactly("first");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "logstash",
        "ecs-logstash",
        "ecs-logstash-2027-01-05",
        "logs-app-prod",
        "pino",
        "system"
      })
  void nameThatAShipperUsesByDefaultNeedsNoSetUp(String index) {
    server.bulk(index, List.of("{\"message\":\"first\"}"));
    assertThat(server.column("SELECT raw FROM \"" + index + "\"")).containsExactly("first");
  }

  @Test
  void idAloneGivesAnIndexItsTemplatesShapeOrThatOfEvents() {
    server.bulk("waiting", List.of("{\"message\":\"first\"}"));
    server.createIndex("{\"index_id\":\"waiting\"}");
    assertThat(server.column("SELECT raw FROM waiting")).containsExactly("first");

    expect(200, send("PUT", "bare", template("bare", "bare-*", 0, "own")));
    server.createIndex("{\"index_id\":\"bare-1\"}");
    assertThat(secondFieldOfNew("bare-1")).isEqualTo("own");
    assertThat(expect(200, index("bare-1")).at("/retention/period_secs").asInt()).isEqualTo(60);
  }

  @Test
  void autoCreationShapesLikeEventsWhatNoTemplateMatches(@TempDir Path directory) {
    try (TestServer eager = TestServer.start(directory, "--auto-create-indexes")) {
      eager.bulk("anything", List.of("{\"message\":\"first\"}"));
      assertThat(eager.column("SELECT raw FROM anything")).containsExactly("first");
      eager.bulkCommitted("siglake-traces-1", List.of("{\"name\":\"span\"}"));
      assertThat(eager.column("SELECT name FROM \"siglake-traces-1\"")).containsExactly("span");
    }
  }

  @Test
  void rowsThatNothingMatchesWaitInSightUntilATemplateReleasesThem() {
    server.bulk("orphan", List.of("{\"m\":\"a\"}", "{\"m\":\"b\"}"));
    server.bulk("orphan", List.of("{\"m\":\"c\"}"));
    await().until(() -> server.metric("siglake_compactor_index_unresolved_total") >= 2);
    expect(404, index("orphan"));
    assertThat(lane("orphan").get("state").asString()).isEqualTo("unresolved");
    assertThat(lane("orphan").get("pending_rows").asInt()).isEqualTo(3);
    assertThat(lane("orphan").get("oldest_age_seconds").isIntegralNumber()).isTrue();
    assertThat(
            expect(400, server.postQuery("/api/v1/sql", "{\"query\":\"SELECT * FROM orphan\"}"))
                .get("error")
                .asString())
        .contains("Rows for \"orphan\" are waiting", "POST /api/v1/indexes", "template");

    expect(200, send("PUT", "home", template("home", "orph*", 0, "m")));
    await().until(() -> index("orphan").statusCode() == 200);
    server.bulkCommitted("orphan", List.of("{\"m\":\"d\"}"));
    assertThat(server.column("SELECT m FROM orphan ORDER BY m"))
        .containsExactly("a", "b", "c", "d");
    assertThat(lane("orphan").get("state").asString()).isEqualTo("idle");
  }

  static Stream<String[]> badTemplates() {
    String good = template("bad", "x-*", 0, "m");
    return Stream.of(
            List.of(
                good.replace("\"priority\"", "\"index_at_flush\": true, \"priority\""),
                "Unknown key index_at_flush"),
            List.of(good.replace("[\"x-*\"]", "[]"), "index_id_patterns needs a pattern"),
            List.of(good.replace("x-*", ""), "cannot be empty"),
            List.of(
                good.replace("\"priority\": 0", "\"priority\": 2147483648"),
                "priority is out of range"),
            List.of(
                good.replace("\"priority\": 0", "\"priority\": 1.5"),
                "priority must be a whole number"),
            List.of(good.replace("60", "0"), "period_secs"),
            List.of(good.replace("datetime", "text"), "timestamp_field"),
            List.of(good.replace("bad", "../bad"), "Invalid template id"),
            List.of(good.replace("bad", "other"), "in the path"))
        .map(pair -> pair.toArray(String[]::new));
  }

  @ParameterizedTest
  @MethodSource("badTemplates")
  void refusesABadTemplateAndStoresNothing(String body, String message) {
    assertThat(expect(400, send("PUT", "bad", body)).get("error").asString()).contains(message);
    expect(404, send("GET", "bad", ""));
  }
}
