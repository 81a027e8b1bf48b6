package org.siglake.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.testing.TestServer;
import org.springframework.core.io.ClassPathResource;
import tools.jackson.databind.JsonNode;

class McpTest {
  @TempDir static Path directory;
  private static TestServer server;

  @BeforeAll
  static void start() throws IOException {
    String tokens =
        """
        [{"token": "ours", "subject": "assistant", "tenant": "acme"}, {"token": "theirs", "subject": "s", "tenant": "other"}]""";
    server =
        TestServer.start(
            directory.resolve("data"),
            "--auth-tokens-file=" + Files.writeString(directory.resolve("tokens.json"), tokens));
    List<String> documents =
        List.of(
            "{\"message\":\"card declined\",\"level\":\"error\",\"order\":7}",
            "{\"message\":\"" + "long ".repeat(5000) + "\"}");
    TestServer.expect(
        200,
        server.postIngest(
            "/events/_bulk", TestServer.bulkBody(documents), "Authorization", "Bearer ours"));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  @Tag("services")
  void officialClientCallsEachTool() throws Exception {
    Path program =
        Files.write(
            directory.resolve("client.cjs"),
            new ClassPathResource("client.cjs", getClass()).getContentAsByteArray());
    String calls =
        """
        {"list_tables": {}, "describe_table": {"table": "events"}, "search": {"search": "order:7", "start": "now-1h"},
         "query_sql": {"query": "SELECT count(*) AS n FROM events"}, "explain_query": {"query": "SELECT raw FROM events"}}""";
    Process node =
        new ProcessBuilder("node", program.toString(), server.queryUrl() + "/mcp", "ours", calls)
            .redirectErrorStream(true)
            .start();
    String output = new String(node.getInputStream().readAllBytes(), UTF_8);

    assertThat(node.waitFor()).as(output).isZero();
    JsonNode answers = TestServer.JSON.readTree(output);
    assertThat(answers.get("list_tables").findValuesAsString("name")).contains("events");
    assertThat(answers.get("describe_table").findValuesAsString("name")).contains("raw", "order");
    assertThat(answers.at("/search/rows").findValuesAsString("raw"))
        .containsExactly("card declined");
    assertThat(answers.at("/query_sql/rows/0/n").asInt()).isEqualTo(2);
    assertThat(answers.at("/explain_query/scans/0/table").asString()).isEqualTo("events");
    assertThat(answers.get("guide").asString()).contains("attr_get");
  }

  @Test
  void callIsItsCallersAndIsAudited() {
    assertThat(
            answer("ours", "search", Map.of("search", "declined"))
                .at("/rows/0/detected_level")
                .asString())
        .isEqualTo("error");
    assertThat(answer("theirs", "search", Map.of("search", "declined")).get("rows")).isEmpty();
    await()
        .untilAsserted(
            () ->
                assertThat(
                        answer(
                                "ours",
                                "query_sql",
                                Map.of(
                                    "query",
                                    "SELECT * FROM query_audit WHERE endpoint = '/mcp/search'"))
                            .toString())
                    .contains("assistant", "declined"));
  }

  @Test
  void answerSaysWhatItLeavesOut() {
    JsonNode answer =
        answer(
            "ours",
            "query_sql",
            Map.of("query", "SELECT raw FROM events ORDER BY length(raw) DESC", "limit", 1));

    assertThat(answer.get("truncated").asBoolean()).isTrue();
    assertThat(answer.at("/rows/0/raw").asString()).endsWith("[cut from 25000 characters]");
  }

  @Test
  void nothingCanBeChangedAndAFailureIsAResult() {
    for (Map<String, Object> arguments :
        List.<Map<String, Object>>of(
            Map.of("query", "DELETE FROM events"),
            Map.of("query", "SELECT 1", "limit", 1001),
            Map.of())) {
      assertThat(call("ours", "query_sql", arguments).get("isError").asBoolean())
          .as("%s", arguments)
          .isTrue();
    }
    assertThat(call("ours", "describe_table", Map.of("table", "evnets")).toString())
        .contains("Unknown table");
    assertThat(answer("ours", "search", Map.of()).get("rows")).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {                                            | -32700
          []                                           | -32600
          null                                         | -32600
          {"id":1,"method":"nope"}                     | -32601
          {"id":1,"method":"tools/call"}               | -32602
          {"id":1,"method":"tools/call","params":[1]}  | -32602
          """)
  void malformedMessageGetsAShortError(String message, int code) {
    String answer =
        TestServer.send(
                "POST",
                server.queryUrl() + "/mcp",
                message.getBytes(UTF_8),
                "Authorization",
                "Bearer ours")
            .body();

    assertThat(TestServer.JSON.readTree(answer).at("/error/code").asInt())
        .as(answer)
        .isEqualTo(code);
    assertThat(answer).hasSizeLessThan(300);
  }

  @Test
  void examplesOfTheGuideRun() throws IOException {
    String guide = new ClassPathResource("mcp/query-guide.md").getContentAsString(UTF_8);

    assertThat(
            answer("ours", "query_sql", Map.of("query", guide.split("```(sql)?", -1)[1]))
                .at("/rows/0/errors")
                .asInt())
        .isOne();
    assertThat(
            answer(
                    "ours",
                    "search",
                    Map.of(
                        "search", "\"card declined\" OR x -retry detected_level:error order:>=7"))
                .get("rows"))
        .hasSize(1);
  }

  private static JsonNode answer(String token, String tool, Map<String, Object> arguments) {
    JsonNode result = call(token, tool, arguments);
    assertThat(result.get("isError").asBoolean()).as("%s", result).isFalse();
    return TestServer.JSON.readTree(result.at("/content/0/text").asString());
  }

  private static JsonNode call(String token, String tool, Map<String, Object> arguments) {
    byte[] message =
        TestServer.JSON.writeValueAsBytes(
            Map.of(
                "jsonrpc",
                "2.0",
                "id",
                1,
                "method",
                "tools/call",
                "params",
                Map.of("name", tool, "arguments", arguments)));
    return TestServer.expect(
            200,
            TestServer.send(
                "POST",
                server.queryUrl() + "/mcp",
                message,
                "Authorization",
                "Bearer " + token,
                "Content-Type",
                "application/json",
                "Accept",
                "application/json, text/event-stream"))
        .get("result");
  }
}
