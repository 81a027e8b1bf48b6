package org.siglake.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.siglake.testing.TestServer.expect;

import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

@ServerTest(flags = {"--commit-max-age-secs=3600", "--enforce-strict"})
class IndexUpdateTest {
  private static final AtomicInteger INDEXES = new AtomicInteger();
  private static final String TIME = "{'name':'t','type':'datetime','required':true}";
  private static final String LEVEL = "{'name':'level','type':'text'}";
  private static final String FIELDS = TIME + "," + LEVEL;

  @Autowired private TestServer server;
  private final String index = "index_" + INDEXES.incrementAndGet();
  private String url;

  @BeforeEach
  void create() {
    url = server.queryUrl() + "/api/v1/indexes/" + index;
    server.createIndex(config(FIELDS, ""));
  }

  private String config(String fields, String rest) {
    return "{'index_id':'%s','doc_mapping':{'timestamp_field':'t','field_mappings':[%s]%s}}"
        .formatted(index, fields, rest)
        .replace('\'', '"');
  }

  private String withField(String name) {
    return config(FIELDS + ",{'name':'" + name + "','type':'long'}", "");
  }

  private HttpResponse<String> put(String config, String... headers) {
    return TestServer.send("PUT", url, config.getBytes(UTF_8), headers);
  }

  private HttpResponse<String> delete() {
    return TestServer.send("DELETE", url, new byte[0]);
  }

  private String tag() {
    return tag(TestServer.get(url));
  }

  private static String tag(HttpResponse<String> answer) {
    return answer.headers().firstValue("ETag").orElseThrow();
  }

  @Test
  void ofTwentyWritersWithOneTagOneWinsWhileDataCommitsLeaveTheTagAlone() throws Exception {
    String tag = tag();
    server.bulkCommitted(index, List.of("{}"));
    assertThat(tag()).isEqualTo(tag).matches("\"[^\"]+\"");

    ExecutorService threads = Executors.newCachedThreadPool();
    CyclicBarrier together = new CyclicBarrier(21);
    List<Future<HttpResponse<String>>> writers = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      String config = withField("f" + i);
      writers.add(
          threads.submit(
              () -> {
                together.await();
                return put(config, "If-Match", tag);
              }));
    }
    together.await();
    IntStream.range(0, 3).forEach(i -> server.bulkCommitted(index, List.of("{}")));
    Map<Integer, List<HttpResponse<String>>> answers = new HashMap<>();
    for (Future<HttpResponse<String>> writer : writers) {
      answers
          .computeIfAbsent(writer.get().statusCode(), status -> new ArrayList<>())
          .add(writer.get());
    }
    threads.shutdown();

    assertThat(answers.get(200)).hasSize(1);
    HttpResponse<String> winner = answers.get(200).get(0);
    assertThat(tag(winner)).isNotEqualTo(tag).isEqualTo(tag());
    assertThat(answers.get(412))
        .hasSize(19)
        .allSatisfy(
            loser -> {
              assertThat(tag(loser)).isEqualTo(tag(winner));
              assertThat(expect(412, loser).get("current")).isEqualTo(expect(200, winner));
            });
    assertThat(server.number("SELECT count(*) FROM " + index)).isEqualTo(4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TAG               | 200
          *                 | 200
          "a,b" , ,TAG      | 200
          W/"a", TAG        | 200
          W/TAG             | 412
          "other"           | 412
          unquoted          | 400
          TAG TAG           | 400
          *, TAG            | 400
          """)
  void ifMatchFollowsItsRfc(String header, int status) {
    String before = tag();
    expect(status, put(withField("n"), "If-Match", header.replace("TAG", before)));
    assertThat(tag().equals(before)).isEqualTo(status != 200);
  }

  @Test
  void ifMatchMayComeInSeveralLines() {
    expect(200, put(withField("n"), "If-Match", "\"other\"", "If-Match", tag()));
  }

  @Test
  void configThatIsUnchangedKeepsItsTag() {
    String before = tag();
    assertThat(tag(put(TestServer.get(url).body(), "If-Match", before))).isEqualTo(before);
  }

  @Test
  void appendedFieldIsNullInOldRowsWhoseValueStaysInAttributes() {
    server.bulkCommitted(index, List.of("{\"t\":1,\"status\":500}"));
    expect(200, put(withField("status")));
    server.bulkCommitted(index, List.of("{\"t\":2,\"status\":200}"));
    server.bulk(index, List.of("{\"t\":3,\"status\":404}"));

    assertThat(server.column("SELECT status FROM " + index + " ORDER BY t"))
        .containsExactly(null, "200", "404");
    assertThat(server.column("SELECT attr_get(attributes, 'status') FROM " + index + " ORDER BY t"))
        .containsExactly("500", null, null);
    assertThat(server.number("SELECT count(*) FROM " + index + " WHERE status IS NULL")).isOne();
    assertThat(server.number("SELECT count(*) FROM " + index + " WHERE status > 0")).isEqualTo(2);
  }

  @Test
  void settingsMayChangeAndAnEnforcedStrictIndexThenRejects() {
    String changed =
        config(FIELDS, ",'mode':'strict','tag_fields':['level'],'default_search_fields':['level']")
            .replaceFirst(
                "}$",
                ",\"retention\":{\"period_secs\":60,\"schedule\":\"daily\"},\"index_at_flush\":false}");
    JsonNode stored = expect(200, put(changed));
    assertThat(stored.at("/retention/schedule").asString()).isEqualTo("daily");
    assertThat(expect(200, TestServer.get(url))).isEqualTo(stored);

    server.bulk(index, List.of("{\"level\":\"a\"}", "{\"level\":\"b\",\"extra\":1}"));
    assertThat(server.column("SELECT level FROM " + index)).containsExactly("a");
    server.bulkCommitted(index, List.of("{}"));
    assertThat(
            server.column(
                "SELECT reason || document FROM rejected_documents WHERE index_id = '"
                    + index
                    + "'"))
        .containsExactly(
            "The field \"extra\" is not declared, and the index is strict.{\"level\":\"b\",\"extra\":1}");
  }

  static Stream<String[]> forbiddenFields() {
    return Stream.of(
            List.of(TIME, "Cannot drop field \"level\""),
            List.of(LEVEL + "," + TIME, "Cannot put field \"level\" before \"t\""),
            List.of(TIME + ",{'name':'n','type':'long'}," + LEVEL, "add new fields at the end"),
            List.of(
                TIME + ",{'name':'level','type':'long'}",
                "\"type\" of field \"level\" from text to long"),
            List.of(
                TIME + ",{'name':'level','type':'text','required':true}",
                "\"required\" of field \"level\""),
            List.of(
                TIME + ",{'name':'level','type':'text','tokenizer':'raw'}", "from default to raw"),
            List.of(
                TIME + ",{'name':'level','type':'text','path':'log.level'}",
                "\"path\" of field \"level\""),
            List.of(
                TIME + ",{'name':'level','type':'text','path':'level'}", "from none to \"level\""),
            List.of(
                FIELDS + ",{'name':'n','type':'long','required':true}", "\"n\" cannot be required"),
            List.of(FIELDS + ",{'name':'t_day','type':'long'}", "partitions have that name"))
        .map(pair -> pair.toArray(String[]::new));
  }

  @ParameterizedTest
  @MethodSource("forbiddenFields")
  void refusesWhatWouldChangeTheMeaningOfStoredRows(String fields, String message) {
    String before = tag();
    assertThat(expect(400, put(config(fields, ""))).get("error").asString()).contains(message);
    assertThat(tag()).isEqualTo(before);
  }

  @Test
  void refusesAnotherTimeFieldAndAnotherId() {
    String otherTime =
        config(FIELDS + "," + TIME.replace("'t'", "'u'"), "")
            .replace("field\":\"t\"", "field\":\"u\"");
    assertThat(expect(400, put(otherTime)).get("error").asString())
        .contains("Cannot change timestamp_field");
    assertThat(expect(400, put(withField("n").replace(index, "other"))).get("error").asString())
        .contains("in the path");
  }

  @Test
  void indexMadeAgainHasANewTagAndOnlyTheRowsSinceTheDeletion() {
    String before = tag();
    server.bulkCommitted(index, List.of("{\"level\":\"committed\"}"));
    server.bulk(index, List.of("{\"level\":\"buffered\"}"));
    expect(412, TestServer.send("DELETE", url, new byte[0], "If-Match", "\"stale\""));
    assertThat(delete().statusCode()).isEqualTo(204);
    expect(404, delete());
    expect(404, put(withField("n"), "If-Match", "*"));

    server.bulk(index, List.of("{\"level\":\"between\"}"));
    create();
    expect(412, put(withField("n"), "If-Match", before));
    assertThat(server.column("SELECT level FROM " + index)).containsExactly("between");
    server.bulkCommitted(index, List.of("{\"level\":\"later\"}"));
    assertThat(server.column("SELECT level FROM " + index + " ORDER BY 1"))
        .containsExactly("between", "later");
    expect(
        400, TestServer.send("DELETE", server.queryUrl() + "/api/v1/indexes/events", new byte[0]));
  }
}
