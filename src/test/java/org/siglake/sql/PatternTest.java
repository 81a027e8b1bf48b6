package org.siglake.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.expect;

import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

@ServerTest(flags = "--commit-max-age-secs=3600")
@TestInstance(Lifecycle.PER_CLASS)
class PatternTest {
  @Autowired private TestServer server;

  @BeforeAll
  void load() {
    create(
        "app-1",
        "{'name':'code','type':'long'},{'name':'seen','type':'datetime'},{'name':'key','type':'bytes'}");
    create(
        "app-2",
        "{'name':'seen','type':'bool'},{'name':'Code','type':'text'},{'name':'key','type':'text'},{'name':'zone','type':'text'}");
    create("app-empty", "{'name':'code','type':'long'}");
    create("other", "{'name':'code','type':'long'}");
    server.bulkCommitted(
        "app-1", documents("{'t':1,'message':'disks failed','code':10,'seen':1,'key':'AP8='}"));
    server.bulk("app-1", documents("{'t':3,'message':'ok','code':9,'extra':'x'}"));
    server.bulkCommitted(
        "app-2",
        documents(
            "{'t':200000,'message':'a disk is failing','Code':'n/a','seen':true,'zone':'eu'}"));
    server.bulk("app-2", documents("{'t':2,'message':'ok','Code':'10'}"));
    server.bulk("other", documents("{'t':4,'message':'disk'}"));
    server.bulk("events", documents("{}"));
    server.bulk("app-typo", documents("{}"));
  }

  private void create(String id, String fields) {
    server.createIndex(
        ("{'index_id':'%s','doc_mapping':{'timestamp_field':'t','default_search_fields':['message'],'field_mappings':["
                + "{'name':'t','type':'datetime','required':true},{'name':'message','type':'text','tokenizer':'stem'},%s]}}")
            .formatted(id, fields)
            .replace('\'', '"'));
  }

  private static List<String> documents(String document) {
    return List.of(document.replace('\'', '"'));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT _index FROM "app-*"                                             | [app-2, app-1, app-2, app-1]
          SELECT code FROM "APP-*" ORDER BY t                                    | [10, 10, 9, n/a]
          SELECT seen FROM "app-*" WHERE seen IS NOT NULL                        | [true, 1970-01-01T00:00:01.000000Z]
          SELECT key FROM "app-*" WHERE key IS NOT NULL                          | [AP8=]
          SELECT _index FROM "app-*" WHERE code = '10'                           | [app-2, app-1]
          SELECT code FROM "app-*" WHERE code > '8'                              | [n/a, 9]
          SELECT count(*) FROM "app-*" WHERE zone IS NULL                        | [3]
          SELECT code FROM "app-*" WHERE search('disk fail')                     | [n/a, 10]
          SELECT code FROM "app-*" WHERE search('extra:x _index:app-1')          | [9]
          SELECT sum(code) FROM "*-1"                                            | [19]
          SELECT count(*) FROM "*"                                               | [6]
          SELECT DISTINCT _index FROM "*e*" ORDER BY 1                           | [events, other]
          SELECT count(*) FROM "app.*"                                           | [4]
          SELECT "App.1".code FROM "App.1"                                       | [9, 10]
          DESCRIBE "app.empty"                                                   | [t, message, code, attributes]
          SELECT count(*) FROM "app-e*"                                          | [0]
          SELECT count(*) FROM "app-*" a JOIN "app-*" b ON a.code = b.code       | [6]
          SELECT count(*) FROM "app-*" a JOIN "app-1" b USING (t)                | [2]
          DESCRIBE "app-*"                                                       | [t, message, code, seen, key, attributes, zone, _index]
          """)
  void readsEveryMatchingIndexWithItsColumnsJoinedByName(String query, String expected) {
    assertThat(server.column(query)).hasToString(expected);
  }

  @Test
  void prunesEachIndexByTime() {
    JsonNode answer = server.sql("SELECT zone FROM \"app-*\" WHERE t >= '1970-01-02'");
    assertThat(answer.get("rows").findValuesAsString("zone")).containsExactly("eu");
    assertThat(answer.at("/cost/files_considered").asInt()).isEqualTo(2);
    assertThat(answer.at("/cost/files_to_scan").asInt()).isOne();
  }

  @Test
  void tellsOfClashingTypesAndOfRowsThatHaveNoIndexYet() {
    assertThat(server.sql("SELECT 1 FROM \"app-*\"").at("/cost/warnings").toString())
        .contains("app-typo", "waiting", "\\\"code\\\" has several types");
    assertThat(server.sql("SELECT 1 FROM \"*-1\"").at("/cost/warnings")).isEmpty();
    JsonNode error =
        expect(
            400,
            server.postQuery("/api/v1/sql", "{\"query\":\"SELECT 1\\n  FROM \\\"app-t*\\\"\"}"));
    assertThat(error.get("error").asString()).contains("No index matches \"app-t*\"", "waiting");
    assertThat(List.of(error.get("line").asInt(), error.get("column").asInt()))
        .containsExactly(2, 8);
  }
}
