package org.siglake.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.expect;

import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.siglake.mapping.FieldType;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

@ServerTest(flags = "--commit-max-age-secs=3600")
class IndexRoutesTest {
  private static final String TIME = "{'name':'timestamp','type':'datetime','required':true}";

  @Autowired private TestServer server;

  private static String config(String id, String fields, String rest) {
    return "{'index_id':'%s','doc_mapping':{'timestamp_field':'timestamp','field_mappings':[%s]%s}}"
        .formatted(id, fields, rest)
        .replace('\'', '"');
  }

  private HttpResponse<String> create(String config) {
    return server.postQuery("/api/v1/indexes", config);
  }

  private HttpResponse<String> get(String path) {
    return TestServer.get(server.queryUrl() + "/api/v1/indexes" + path);
  }

  @Test
  void createsGetsAndListsAnIndexButOnlyOnce() {
    String config =
        config(
            "app-logs",
            TIME + ",{'name':'level','type':'text','tokenizer':'raw'}",
            ",'tag_fields':['level']");
    JsonNode stored = expect(201, create(config));

    assertThat(stored.at("/doc_mapping/mode").asString()).isEqualTo("dynamic");
    assertThat(stored.at("/doc_mapping/field_mappings/1/tokenizer").asString()).isEqualTo("raw");
    assertThat(expect(200, get("/app-logs"))).isEqualTo(stored);
    assertThat(expect(200, get("")))
        .contains(stored)
        .noneMatch(index -> index.get("index_id").asString().equals("events"));
    assertThat(expect(409, create(config)).toString())
        .isEqualTo("{\"error\":\"The index \\\"app-logs\\\" exists already.\",\"code\":409}");
    assertThat(expect(404, get("/absent")).get("error").asString()).contains("absent");
  }

  @Test
  void ofManyCreatorsAtOnceOneWins() {
    List<CompletableFuture<Integer>> statuses = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      statuses.add(
          CompletableFuture.supplyAsync(
              () -> create(config("raced", TIME, "")).statusCode(),
              task -> new Thread(task).start()));
    }
    assertThat(statuses).map(CompletableFuture::join).containsOnly(201, 409).containsOnlyOnce(201);
  }

  @Test
  void allSevenTypesReadTheSameBeforeAndAfterTheCommit() {
    String fields =
        Stream.of(FieldType.values())
            .map(type -> ",{'name':'a_%1$s','type':'%1$s'}".formatted(type))
            .collect(Collectors.joining("", TIME, ""));
    server.createIndex(config("typed", fields, ""));
    String values =
        """
        "a_text": "xxxxxxxxxxxxxxx€ and more", "a_long": 9007199254740993, "a_double": 0.1, "a_bool": true,
        "a_datetime": "1969-12-31T23:59:59.999999Z", "a_bytes": "AP8=",
        """
            .replace("\n", "");
    server.bulk(
        "typed",
        List.of(
            "{\"timestamp\":1," + values + "\"a_json\":{\"k\":[1]},\"more\":1}",
            "{\"timestamp\":2}"));
    String query = "SELECT * FROM typed WHERE timestamp < '2000-01-01' ORDER BY timestamp";
    JsonNode buffered = server.sql(query).get("rows");
    server.bulkCommitted("typed", List.of("{}"));

    assertThat(buffered.get(0))
        .isEqualTo(
            TestServer.JSON.readTree(
                "{\"timestamp\":\"1970-01-01T00:00:01.000000Z\","
                    + values
                    + "\"a_json\":\"{\\\"k\\\":[1]}\",\"attributes\":\"{\\\"more\\\":1}\"}"));
    assertThat(buffered.get(1).valueStream().filter(JsonNode::isNull)).hasSize(8);
    assertThat(server.sql(query).get("rows")).isEqualTo(buffered);
    assertThat(
            server.number("SELECT count(*) FROM typed WHERE a_text = 'xxxxxxxxxxxxxxx€ and more'"))
        .isOne();
  }

  static Stream<String[]> badConfigs() {
    return Stream.of(
            List.of(config("App", TIME, ""), "Invalid index id \"App\""),
            List.of(config("_system", TIME, ""), "starting with a letter or a digit"),
            List.of(config("a".repeat(129), TIME, ""), "1 to 128"),
            List.of(config("consumers", TIME, ""), "reserves"),
            List.of(config("events", TIME, ""), "built-in"),
            List.of(config("query_audit", TIME, ""), "built-in"),
            List.of(
                config("x", "", ""),
                "timestamp_field names \"timestamp\", which is not in field_mappings"),
            List.of(
                config("x", "{'name':'timestamp','type':'datetime'}", ""), "\"required\": true"),
            List.of(
                config("x", TIME + ",{'name':'a.b','type':'text'}", ""),
                "field_mappings[1]: Invalid field name \"a.b\""),
            List.of(config("x", TIME + ",{'name':'attributes','type':'json'}", ""), "reserved"),
            List.of(
                config("x", TIME + ",{'name':'TIMESTAMP','type':'long'}", ""), "declared twice"),
            List.of(
                config("x", TIME + ",{'name':'n','type':'u64'}", ""),
                "type must be one of bool, bytes, datetime, double, json, long, text"),
            List.of(config("x", TIME + ",{'name':'n'}", ""), "\"type\" is required"),
            List.of(config("x", TIME + ",null", ""), "field_mappings[1]"),
            List.of(
                config("x", TIME + ",{'name':'n','type':'long','tokenizer':'raw'}", ""),
                "only text fields take a tokenizer"),
            List.of(
                config("x", TIME + ",{'name':'t','type':'text','tokenizer':'ngram'}", ""),
                "one of default, raw, stem"),
            List.of(
                config("x", TIME, ",'mode':'loose'"),
                "doc_mapping.mode must be one of dynamic, lenient, strict"),
            List.of(config("x", TIME, ",'tag_fields':['level']"), "tag_fields names \"level\""),
            List.of(
                config("x", TIME, ",'tag_fields':'level'"),
                "doc_mapping.tag_fields must be an array"),
            List.of(
                config("x", TIME, ",'default_search_fields':['timestamp']"), "only text fields"),
            List.of(config("x", TIME, ",'tags':[]"), "Unknown key doc_mapping.tags"),
            List.of("{\"index_id\":", "not valid JSON at line 1"),
            List.of("", "object"))
        .map(pair -> pair.toArray(String[]::new));
  }

  @ParameterizedTest
  @MethodSource("badConfigs")
  void refusesABadConfigAndNamesTheRule(String config, String message) {
    assertThat(expect(400, create(config)).get("error").asString()).contains(message);
    expect(404, get("/x"));
  }
}
