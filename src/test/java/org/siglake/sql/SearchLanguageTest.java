package org.siglake.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.expect;

import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** Each row is there twice, in a file and in the buffer, and a search must find both copies. */
@ExtendWith(SampleServer.class)
class SearchLanguageTest {
  private static final String ROWS =
      """
      {"n":1,"@timestamp":"2026-03-01T09:00:00Z","message":"pool exhausted","service":{"name":"payments"},"host":{"name":"web-1"},"log":{"level":"error"},"status":503,"ip":"10.1.2.3","user":"bob"}
      {"n":2,"@timestamp":"2026-03-01T23:59:59.9Z","msg":"NullPointerException in cart","service.name":"cart","level":"ERROR","status":500,"ip":"10.200.0.1:443","tags":["prod","eu-west"],"source":"stderr"}
      {"n":3,"@timestamp":"2026-03-02T00:00:00Z","log":"request served","level":30,"status":200,"ip":"2001:db8::7","app":"bridge","tries":[502,200],"due":"2026-04-01T00:30:00+02:00"}
      {"n":4,"@timestamp":"2026-03-02T10:00:00Z","message":"WARN disk almost full","app":"bridge-copy","ms":"NaN","items":[{"sku":"a-1","qty":2},{"sku":"b-2","qty":9,"dims":{"w":1}}]}
      {"n":5,"@timestamp":"2026-03-03T10:00:00Z","message":"ERROR: db connection refused","ms":12.5,"k8s":{"labels":{"app.kubernetes.io/name":"mail"}},"odd key":"x y","2xx":7}
      {"n":6,"@timestamp":"2026-03-03T11:00:00Z","message":"login user=bob ok => db-1:9000 not reachable","level":"info","ip":"110.1.2.3"}
      {"n":7,"@timestamp":"2026-03-03T12:00:00Z","message":"java -jar app.jar: no such file or directory, exit -1 (5*3) host:x","level":50}
      {"n":8,"message":{"order":77,"state":"paid ✅"},"user":"bobby","tags":[],"ms":100.0,"path":"/api/v1/orders"}
      """;

  private static final String ODD =
      """
      {"n":1,"log":"{\\"msg\\":\\"boom\\\\nTimeoutError caf\\\\u00e9 \\\\u003cnil\\\\u003e\\",\\"status\\":500}\\n","ip":"10.0.0.9","t":-5}
      {"n":2,"message":{"trace":"one\\n\\tat two"},"ip":"10.0.0.10","t":5,"err":{"stack":"x\\nCaused by"},"$type":"T","f":1.2345678E7}
      {"n":3,"message":"C:\\\\new\\\\table after status 500","status":200,"ip":"10.0.0.200","t":-0.5,"who":"Bob Smith"}
      {"n":4,"message":"host: db-1 not found","status":404,"t":"took 5 s","big":9007199254740993,"items":[{"sku":"a1"}]}
      {"n":5,"message":"NOT FOUND","ip":"::5","inner":"{\\"a\\":\\"b\\\\nDeep\\"}"}
      {"n":6,"message":"timestamp: 2020-01-01 is too old, status:500","status":200}
      """;

  private static final String TYPED =
      """
      {"index_id": "typed", "doc_mapping": {"timestamp_field": "at",
        "field_mappings": [
          {"name": "at", "type": "datetime", "required": true},
          {"name": "n", "type": "long"},
          {"name": "text", "type": "text"},
          {"name": "level", "type": "text", "tokenizer": "raw"},
          {"name": "tags", "type": "text", "tokenizer": "raw"},
          {"name": "body", "type": "json"},
          {"name": "ok", "type": "bool"}%s],
        "default_search_fields": ["text"]}}
      """;

  @BeforeAll
  static void fill(TestServer server) {
    server.createIndex("{\"index_id\": \"shop\"}");
    server.bulkCommitted("shop", ROWS.lines().toList());
    server.bulk("shop", ROWS.lines().toList());

    server.createIndex("{\"index_id\": \"odd\"}");
    server.bulkCommitted("odd", ODD.lines().toList());
    server.bulk("odd", ODD.lines().toList());

    server.createIndex(TYPED.formatted(""));
    List<String> older = List.of("{\"n\":1,\"status\":500,\"http\":{\"ms\":5},\"level\":\"Warn\"}");
    server.bulkCommitted("typed", older);
    server.bulkCommitted("typed", older);
    String added =
        ",{\"name\":\"status\",\"type\":\"long\"},{\"name\":\"took\",\"type\":\"long\",\"path\":\"http.ms\"}";
    expect(
        200,
        TestServer.send(
            "PUT",
            server.queryUrl() + "/api/v1/indexes/typed",
            TYPED.formatted(added).getBytes(UTF_8)));
    List<String> newer =
        """
        {"n":2,"status":500,"http":{"ms":70},"tags":["a","b"],"body":{"user":{"id":9}},"ok":true}
        {"n":3,"status":"n/a","tags":"a","body":[1,20],"text":"took: ages, status:404 error"}
        """
            .lines()
            .toList();
    server.bulkCommitted("typed", newer);
    server.bulk("typed", newer);
  }

  @ParameterizedTest(name = "{0}: {1}")
  @CsvFileSource(resources = "searches.txt", delimiterString = " | ", quoteCharacter = '`')
  void finds(String table, String search, String numbers, TestServer server) {
    String call = "search('" + search.replace("'", "''") + "')";
    List<String> twice =
        Stream.of(numbers.split(" "))
            .filter(n -> !n.equals("-"))
            .flatMap(n -> Stream.of(n, n))
            .toList();
    assertThat(server.column("SELECT n FROM %s WHERE %s ORDER BY 1".formatted(table, call)))
        .isEqualTo(twice);
    // No accelerator has a say in a select list.
    String unfiltered = "SELECT CASE WHEN %s THEN n END AS hit FROM %s".formatted(call, table);
    assertThat(
            server.column(
                "SELECT hit FROM (%s) WHERE hit IS NOT NULL ORDER BY 1".formatted(unfiltered)))
        .isEqualTo(twice);
    String columns = search.contains("detected_level") ? "*, detected_level" : "*";
    String halves =
        "SELECT %1$s FROM %2$s WHERE n::int < 3 UNION ALL SELECT %1$s FROM %2$s WHERE n::int >= 3"
            .formatted(columns, table);
    assertThat(server.column("SELECT n FROM (%s) WHERE %s ORDER BY 1".formatted(halves, call)))
        .isEqualTo(twice);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiterString = " | ",
      quoteCharacter = '`',
      textBlock =
          """
          disk AND              | 9  | expected a word
          OR disk               | 1  | expected a word
          a (b                  | 3  | never closed
          😀 a) b               | 4  | closes nothing
          status:>=             | 10 | expected a word
          status:[500 TO        | 8  | lacks its end
          [500 TO 599]          | 1  | needs a field
          status:500..599       | 8  | [500 TO 599]
          status >= 5xx         | 11 | with no unit
          ms:>5secs             | 5  | with no unit
          ms:>1m30s             | 5  | with no unit
          ms:[1_000 TO *]       | 4  | with no unit
          due:>now-15min        | 6  | now-15m
          app:"**"*             | 5  | star that is text
          app:=a\\*b*          | 6  | star that is text
          status:50?            | 8  | only wildcard
          status:(404, 500)     | 9  | not parted by commas
          -status:(404,500)     | 10 | not parted by commas
          status:NOT 500        | 8  | before the field
          level:>=warn          | 9  | have no order
          status:>5*            | 9  | takes no star
          pool exhausted~2      | 6  | no fuzzy search
          "pool exhausted"~3    | 17 | no distance
          pool^2                | 1  | no weight
          p?ol                  | 1  | only wildcard
          app:/bri.*/           | 5  | regular expression
          app=~"bri"            | 5  | regular expression
          k8s.\\*:mail          | 1  | takes no star
          k8s.*:mail            | 1  | takes no star
          @timestamp:>yesterday | 13 | holds times
          timestamp:2026-02-30  | 11 | holds times
          timestamp:>2026       | 12 | holds times
          """)
  void refusesWhatItDoesNotUnderstandAndSaysWhere(
      String search, int place, String why, TestServer server) {
    assertThat(refusal(server, "SELECT n FROM shop WHERE search('" + search + "')"))
        .contains("at its character " + place + ":", why, "quote it");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiterString = " | ",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT attr_get(attributes, 'service.name') FROM shop WHERE n = '1'           | payments
          SELECT attributes->'host'->>'name' FROM shop WHERE n = '1'                    | web-1
          SELECT count(attributes->>'host.name') FROM shop                              | 2
          SELECT attributes->>'log' FROM shop WHERE n = '1'                             | {"level":"error"}
          SELECT attributes->>'msg' FROM shop WHERE n = '3'                             | request served
          SELECT attributes->>'@timestamp' FROM shop WHERE n = '1'                      | 2026-03-01T09:00:00.000000Z
          SELECT count(*) FROM shop WHERE attributes->>'service.name' IN ('cart', 'otel') | 2
          SELECT max("@timestamp") FROM shop WHERE message LIKE 'pool%'                 | 2026-03-01T09:00:00.000000Z
          SELECT log.level FROM shop WHERE service.name = 'payments' GROUP BY log.level | error
          SELECT s.k8s.labels."app.kubernetes.io/name" FROM shop s ORDER BY 1 LIMIT 1   | mail
          SELECT app FROM shop GROUP BY app HAVING app > 'bridge' ORDER BY app          | bridge-copy
          SELECT host AS app FROM shop WHERE app IS NULL GROUP BY app HAVING app > 'v'  | web-1
          SELECT message."order" FROM shop WHERE n = '8'                                  | 77
          SELECT count(*) FROM (SELECT * FROM shop) WHERE search('level:error')         | 8
          WITH s (a) AS (SELECT attributes FROM shop) SELECT count(*) FROM (SELECT a AS attributes FROM s) WHERE search('level:error') | 8
          SELECT sum(http.ms) FROM typed                                                | 150
          SELECT attributes->>'http.ms' FROM typed WHERE n = 2                          | 70
          SELECT body.user.id FROM typed WHERE n = 2                                    | 9
          SELECT count(attributes->>'status') FROM typed                                | 4
          SELECT count(field('status')) FROM typed                                      | 6
          SELECT array_to_string(field_values('items.sku'), '+') FROM shop WHERE n = '4' | a-1+b-2
          SELECT array_to_string(field_values('tags'), '+') FROM typed WHERE n = 2      | a+b
          SELECT n FROM shop o WHERE EXISTS (SELECT 1 FROM typed WHERE o.attributes->>'service.name' = 'cart') | 2
          """)
  void sqlReadsAFieldByTheNameItWasSentUnder(String sql, String value, TestServer server) {
    assertThat(server.column(sql)).containsOnly(value);
  }

  @Test
  void aNameThatNoRowHasIsStillAnError(TestServer server) {
    assertThat(refusal(server, "SELECT stauts FROM shop")).contains("Unknown column \"stauts\"");
    assertThat(refusal(server, "SELECT s.host FROM shop")).contains("not found");
    assertThat(refusal(server, "SELECT n FROM shop WHERE host = \"app\""))
        .contains("single quotes");
  }

  @Test
  void anEmptyAnswerNamesTheFieldThatNoRowInRangeHas(TestServer server) {
    String count = "SELECT count(*) FROM shop WHERE ";
    assertThat(warnings(server, count + "search('statsu:500')"))
        .containsExactly(
            "No row in the time range has a field \"statsu\". Did you mean \"status\"?");
    assertThat(warnings(server, "SELECT n FROM shop WHERE search('statsu >= 500')").get(0))
        .contains("\"statsu\", so that was taken as text", "\"status\"");
    assertThat(warnings(server, count + "search('sku:a-1')").get(0)).contains("\"items.sku\"?");
    assertThat(warnings(server, count + "attributes->>'service.nme' = 'x'").get(0))
        .contains("\"service.name\"?");
    assertThat(
            warnings(server, count + "timestamp >= '2026-03-03' AND search('status:500')").get(0))
        .contains("has a field \"status\"");
    assertThat(warnings(server, "SELECT n FROM shop WHERE search('sourcetype:nginx')").get(0))
        .contains("has a field \"sourcetype\"");
    assertThat(warnings(server, count + "search('timestamp:2020-03-03 service.name:cart')").get(0))
        .contains("has a field \"service.name\"");
    assertThat(warnings(server, count + "search('pool | grep')").get(0))
        .contains("\"|\" is no operator");

    assertThat(warnings(server, count + "search('status:418 service.name:x level:fatal')"))
        .isEmpty();
    assertThat(warnings(server, count + "search('tries.0:999 message.order:1')")).isEmpty();
    assertThat(warnings(server, count + "search('db-1:9000')")).isEmpty();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiterString = " | ",
      textBlock =
          """
          level:error and (pool or disk) | "or" is a word here
          status:500,503                 | is one value
          -status:5xx                    | is no pattern
          status in (500, 503)           | there is no IN
          status => 500                  | The comparisons are
          status: not 500                | To exclude one
          {app="bridge"}                 | choose no stream
          app: bridge copy               | only the first word belongs to app
          "pool exh*"                    | no wildcard
          ms:(-5 OR 5)                   | may be its sign
          """)
  void warnsOfSyntaxThatWasTakenAsText(String search, String warning, TestServer server) {
    assertThat(warnings(server, "SELECT n FROM shop WHERE search('" + search + "')"))
        .anyMatch(given -> given.contains(warning));
  }

  @Test
  void aSubscriptOnTextAndAHiddenColumnBehindAStarAreExplained(TestServer server) {
    assertThat(refusal(server, "SELECT tags[1] FROM shop")).contains("takes no subscript");
    assertThat(refusal(server, "SELECT _seq FROM (SELECT * FROM shop)"))
        .contains("leaves out _seq");
  }

  @Test
  void aFormatWithNoPlaceForWarningsHasThemInAHeader(TestServer server) {
    HttpResponse<String> answer =
        server.postQuery(
            "/api/v1/sql",
            "{\"query\": \"SELECT n FROM shop WHERE search('statsu:1')\", \"format\": \"csv\"}");
    assertThat(answer.headers().firstValue("x-siglake-warning").orElseThrow()).contains("statsu");
  }

  @Test
  void thePlacesThatNoRowUsesCostNoScan(TestServer server) {
    server.createIndex(TYPED.formatted("").replace("typed", "tidy"));
    server.bulkCommitted(
        "tidy", List.of("{\"tags\":\"a\",\"text\":\"disk full\"}", "{\"text\":\"disk\"}"));
    for (String search : List.of("tags:a", "disk -empty -tags")) {
      JsonNode answer = server.sql("SELECT count(*) FROM tidy WHERE search('" + search + "')");
      assertThat(answer.at("/stats/served_by").asString()).as(search).isEqualTo("metadata");
    }
  }

  private static List<String> warnings(TestServer server, String sql) {
    return server.sql(sql).at("/cost/warnings").valueStream().map(JsonNode::asString).toList();
  }

  private static String refusal(TestServer server, String sql) {
    String body = TestServer.JSON.writeValueAsString(Map.of("query", sql));
    HttpResponse<String> answer = server.postQuery("/api/v1/sql", body);
    assertThat(answer.statusCode()).as(sql).isEqualTo(400);
    return TestServer.JSON.readTree(answer.body()).get("error").asString();
  }
}
