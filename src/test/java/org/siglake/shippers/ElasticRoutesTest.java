package org.siglake.shippers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.expect;

import com.google.rpc.Status;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.testing.Compression;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

@ServerTest(
    flags = {"--elasticsearch-version=9.1.2", "--max-document-bytes=200", "--max-document-depth=3"})
class ElasticRoutesTest {
  private static final List<String> PREFIXES = List.of("", "/api/v1/_elastic");
  private static final String VENDOR_TYPE = "application/vnd.elasticsearch+json; compatible-with=9";

  @Autowired private TestServer server;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          GET    | ''                            | 200 | "number":"9.1.2","build_flavor":"default"
          HEAD   | ''                            | 200 | ''
          GET    | /_license                     | 200 | {"license":{"status":"active","type":"basic"}}
          GET    | /_xpack                       | 200 | "ilm":{"available":false,"enabled":false}
          GET    | /_xpack/license               | 200 | "status":"active"
          GET    | /_nodes/ingest                | 200 | {"nodes":{}}
          GET    | /_cat/templates/filebeat-7.17 | 200 | []
          POST   | /pino/_refresh                | 200 | {"_shards":{"total":1,
          GET    | /_cluster/health              | 200 | "status":"green"
          GET    | /_cat/health                  | 200 | green
          GET    | /_ilm/policy/filebeat         | 200 | {"acknowledged":true}
          PUT    | /_ilm/policy/filebeat         | 200 | {"acknowledged":true}
          HEAD   | /_index_template/filebeat-9.1 | 200 | ''
          POST   | /_template/logstash           | 200 | {"acknowledged":true}
          PUT    | /_data_stream/filebeat-9.1    | 200 | {"acknowledged":true}
          PUT    | /_ingest/pipeline/nginx       | 200 | {"acknowledged":true}
          HEAD   | /filebeat-9.1.0               | 200 | ''
          GET    | /_search                      | 501 | /api/v1/sql
          POST   | /_search/scroll               | 501 | /api/v1/sql
          POST   | /_all/_search                 | 501 | /api/v1/sql
          POST   | /events/_search               | 501 | /api/v1/sql
          POST   | /events/_doc/_search          | 501 | /api/v1/sql
          POST   | /events/_count                | 501 | "type":"unsupported_operation_exception"
          POST   | /events/_bulk                 | 400 | "status":400}
          POST   | /events/_update/1             | 404 | no route POST
          POST   | /events/_delete_by_query      | 404 | "type":"resource_not_found_exception"
          GET    | /events/_doc/1                | 404 | no route GET
          DELETE | /_data_stream/events          | 404 | no route DELETE
          GET    | /_nodes/http                  | 404 | "status":404}
          """)
  void answersWithAnyPrefixSlashAndMediaTypeAndStoresNothing(
      String method, String path, int status, String text) {
    long rows = rowsTaken();
    for (String prefix : PREFIXES) {
      for (String slash : List.of("", "/")) {
        for (String type : List.of(VENDOR_TYPE, "text/html", "nonsense")) {
          String url = prefix + path + slash + "?pretty&timeout=1m";
          HttpResponse<String> answer =
              send(method, url, "{}", "Content-Type", type, "Accept", type);

          assertThat(answer.statusCode()).as("%s as %s", url, type).isEqualTo(status);
          assertThat(answer.body()).contains(text);
          assertThat(answer.headers().allValues("X-Elastic-Product"))
              .containsExactly("Elasticsearch");
        }
      }
    }
    assertThat(rowsTaken()).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource({
    "POST, /events/_doc",
    "POST, /events/_doc/",
    "PUT, /events/_doc/_a7",
    "PUT, /events/_create/7",
    "POST, /events/syslog"
  })
  void takesOneDocumentThatSpansLines(String method, String path) {
    for (String prefix : PREFIXES) {
      String document =
          "\n{\r\n \"message\":\n \"%s\",\n \"order\": {\n  \"id\": 7\n }\n}\n"
              .formatted(prefix + path);

      JsonNode answer =
          expect(
              201,
              send(
                  method,
                  prefix + path.replace("7", "7" + prefix.length()),
                  document,
                  "Accept",
                  VENDOR_TYPE));

      assertThat(answer.get("result").asString()).isEqualTo("created");
      assertThat(answer.has("status")).isFalse();
      assertThat(
              server.column(
                  "SELECT attr_get(attributes, 'order.id') FROM events WHERE raw = '%s'"
                      .formatted(prefix + path)))
          .containsExactly("7");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"/events/_bulk/", "/events/syslog/_bulk", "/events/_doc/_bulk"})
  void takesBulkAfterATypeOrBeforeASlash(String path) {
    String document = "{\"message\":\"%s\"}".formatted(path);

    expect(200, send("POST", path, TestServer.bulkBody(List.of(document, document))));

    assertThat(server.column("SELECT raw FROM events WHERE raw = '%s'".formatted(path))).hasSize(2);
  }

  @Test
  void echoesTheIdAndTheIndexAsItIsStored() {
    JsonNode answer = expect(201, send("PUT", "/app-1.2/_doc/4711", "{}"));

    assertThat(answer.get("_index").asString()).isEqualTo("app-1-2");
    assertThat(answer.get("_id").asString()).isEqualTo("4711");
  }

  @Test
  void repairsOneDocument() {
    byte[] latin = "{\"message\":\"café cut\\ud83d\"}".getBytes(ISO_8859_1);

    expect(
        201,
        server.postIngest("/events/_doc", Compression.gzip(latin), "Content-Encoding", "gzip"));

    assertThat(server.column("SELECT raw FROM events WHERE raw LIKE 'caf%'"))
        .containsExactly("caf\uFFFD cut\uFFFD");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          events      | ' '                     | The body is empty
          events      | [1]                     | not a JSON object
          events      | {"a":                   | cut short
          events      | {} {}                   | More JSON follows
          events      | {"a":{"b":{"c":{}}}}    | --max-document-depth
          Events      | {}                      | Invalid index id "Events"
          query_audit | {}                      | Only Siglake writes
          """)
  void refusesABadDocumentWithItsCause(String index, String body, String reason) {
    long rows = rowsTaken();

    JsonNode answer = expect(400, send("POST", "/" + index + "/_doc", body));

    assertThat(answer.at("/error/reason").asString()).contains(reason);
    assertThat(answer.get("status").asInt()).isEqualTo(400);
    assertThat(rowsTaken()).isEqualTo(rows);
  }

  @Test
  void holdsOneDocumentToTheSizeLimitExactly() {
    String fits = "{\"a\":\n\"" + "x".repeat(191) + "\"}";

    expect(201, send("POST", "/events/_doc", fits + "\r\n"));
    assertThat(expect(400, send("POST", "/events/_doc", fits.replace("a", "ab"))).toString())
        .contains("200 bytes (--max-document-bytes)");
  }

  @ParameterizedTest
  @CsvSource({
    "/v1/metrics, 501",
    "/v1development/profiles, 501",
    "/v1/log, 404",
    "/api/v1, 404",
    "/api/v1/sql, 404",
    "/api/v1/_bulk, 404",
    "/api/v1/_elastic/v1/logs, 404",
    "/v3/other-docs, 404"
  })
  void takesNoOtherApiForAnIndexAndAType(String path, int status) {
    long rows = rowsTaken();

    expect(status, send("POST", path, "{}", "Content-Type", "application/json"));

    assertThat(rowsTaken()).isEqualTo(rows);
  }

  @Test
  void takesAnIndexThatIsNamedLikeAnotherApi() {
    assertThat(expect(201, send("POST", "/api/_doc", "{}")).get("_index").asString())
        .isEqualTo("api");
  }

  @Test
  void refusesOtlpMetricsInTheRequestsEncoding() throws IOException {
    HttpResponse<byte[]> answer =
        TestServer.send(
            "POST",
            server.ingestUrl() + "/v1/metrics",
            new byte[0],
            BodyHandlers.ofByteArray(),
            "Content-Type",
            "application/x-protobuf");

    assertThat(Status.parseFrom(answer.body()).getMessage()).contains("metrics are not stored");
  }

  @ParameterizedTest
  @CsvSource({"GET, /_license", "HEAD, /events", "POST, /events/_doc", "POST, /events/_search"})
  void isNoElasticsearchOnTheQueryPort(String method, String path) {
    HttpResponse<String> answer = TestServer.send(method, server.queryUrl() + path, new byte[0]);

    assertThat(answer.statusCode()).isEqualTo(404);
    assertThat(answer.headers().allValues("X-Elastic-Product")).isEmpty();
  }

  private long rowsTaken() {
    return (long) server.metric("siglake_ingest_rows_total");
  }

  private HttpResponse<String> send(String method, String path, String body, String... headers) {
    return TestServer.send(method, server.ingestUrl() + path, body.getBytes(UTF_8), headers);
  }
}
