package org.siglake.sqlapi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.siglake.testing.TestServer.expect;

import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.datafile.parquet.Tampering;
import org.siglake.freshness.TableFields;
import org.siglake.freshness.TableView;
import org.siglake.freshness.TableViews;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.TimeRange;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.FileTree;
import org.siglake.testing.ManualServer;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.core.annotation.Order;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;

/** The two routes about fields, and the look-ups that searches share with them. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@ServerTest(manual = true, flags = "--audit-flush-secs=1")
@TestInstance(Lifecycle.PER_CLASS)
class FieldRoutesTest {
  private static final String LIST = "/api/v1/fields";
  private static final String VALUES = "/api/v1/fields/values";
  private static final long NOON = Instant.parse("2026-03-01T12:00:00Z").toEpochMilli();
  private static final String CONFIG =
      """
      {"index_id": "%s", "doc_mapping": {"timestamp_field": "%s", "tag_fields": ["team"],
        "default_search_fields": ["note"], "field_mappings": [
        {"name": "%2$s", "type": "datetime", "required": true}, {"name": "note", "type": "text"},
        {"name": "team", "type": "text", "tokenizer": "raw"}, {"name": "body", "type": "json"},
        {"name": "status", "type": "long", "path": "http.status"}]}}""";
  private static final List<String> SHOP =
      List.of(
          """
          "team":"pay","note":"card refused","http":{"status":500,"verb":"GET"},"tags":["a","b","a"]""",
          """
          "team":"pay","note":"card taken","http":{"status":"n/a"},"tags":"a","gone":null""",
          """
          "team":"o'neil","status":2.5,"body":{"items":[{"sku":"x"},{"sku":"y"},{"sku":"x"}]}""",
          """
          "team":"packing","level":"warn","body.items":true,"k8s.io/name":"%_\\"\"""");

  @Autowired private ManualServer server;

  @BeforeAll
  void start() throws IOException {
    create("shop-old", "ts", SHOP);
    server.drain();
    create("shop-new", "at", SHOP);
  }

  @Test
  @Order(1)
  void listsColumnsAndNestedAttributesInTheBufferAndInFiles() {
    for (String index : List.of("shop-new", "shop-old")) {
      assertThat(fields("index=" + index, "prefix="))
          .containsExactlyInAnyOrder(
              (index.equals("shop-old") ? "ts" : "at") + " datetime 4",
              "team text 4",
              "note text 2",
              "status long,double 2",
              "http object 2",
              "http.status text,long 2",
              "http.verb text 1",
              "tags text,array 2",
              "body object 1",
              "body.items bool,object,array 2",
              "body.items.sku text 1",
              "level text 1",
              "detected_level text 4",
              "k8s.io/name text 1");
    }
    assertThat(get(200, LIST, "index=shop-old", "prefix=status").at("/fields/0"))
        .isEqualTo(
            TestServer.JSON.readTree(
                """
                {"name": "status", "types": ["long", "double"], "count": 2, "column": true,
                 "aliases": ["http.status"]}"""));
  }

  @Test
  void keepsToTheRangeOverAPatternWhoseTimesHaveDifferentNames() {
    String[] second = {"index=shop-*", "start=2026-03-01T12:00:00.001Z", "end=" + (NOON + 2)};

    assertThat(fields(second))
        .contains("team text 2", "http.status text 2", "at datetime 1", "tags text 2")
        .noneMatch(field -> field.startsWith("http.verb") || field.startsWith("body"));
    assertThat(values(second[0], second[1], second[2], "field=note"))
        .containsExactly("card taken 2");
    assertThat(fields("index=shop-*", "start=now+30y")).isEmpty();
  }

  @Test
  void aFillerIsNoValueAndAnAliasIsNoFieldOfItsOwn() throws IOException {
    server.bulk(
        "logstash-hosts",
        List.of(
            "{\"host\":{\"name\":\"db-1\",\"os\":\"linux\"}}",
            "{\"host\":\"db-1\"}",
            "{\"host\":{\"os\":\"bsd\"}}",
            "{\"message\":\"from nowhere\"}"));
    assertThat(fields("index=logstash-hosts", "prefix=host"))
        .containsExactly("host text,object 3", "host.os text 2");
    assertThat(fields("index=logstash-hosts", "prefix=source")).isEmpty();
    assertThat(
            get(200, LIST, "index=logstash-hosts", "prefix=raw").at("/fields/0/aliases").toString())
        .contains("\"message\"");
    for (String name : List.of("host", "host.name")) {
      assertThat(values("index=logstash-hosts", "field=" + name)).containsExactly("db-1 2");
    }
  }

  @Test
  void countsAlikeWhetherOrNotMetadataCanServe() throws IOException {
    create(
        "forms",
        "ts",
        List.of(
            "\"team\":[\"a\",\"b\",\"a\"],\"p\":{\"q\":1},\"p.q\":2,\"o\":{\"x\":1},\"n\":1.0",
            "\"team\":\"a\",\"p.q\":2,\"o\":\"plain\",\"n\":1.0",
            "\"team\":\"[odd\",\"note\":{\"ids\":[7,8]}"));
    for (int stage = 0; stage < 2; stage++) {
      assertThat(values("index=forms", "field=team")).containsExactly("a 2", "[odd 1", "b 1");
      assertThat(values("index=forms", "field=p.q")).containsExactly("2 2", "1 1");
      assertThat(values("index=forms", "field=o")).containsExactly("plain 1");
      assertThat(values("index=forms", "field=n")).containsExactly("1.0 2");
      assertThat(values("index=forms", "field=note.ids")).containsExactly("7 1", "8 1");
      server.drain();
    }
  }

  @Order(2)
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          field=team                            | pay 4, o'neil 2, packing 2
          field=team&limit=1                    | pay 4
          field=team&prefix=pa                  | pay 4, packing 2
          field=team&prefix=o'                  | o'neil 2
          field=team&prefix=%                   |
          field=team&search=card -taken         | pay 2
          field=team&search=team:"o'neil"       | o'neil 2
          field=tags                            | a 4, b 2
          field=tags&prefix=b                   | b 2
          field=body.items.sku                  | x 2, y 2
          field=http.status                     | 500 2, n/a 2
          field=k8s.io/name                     | %_" 2
          field=detected_level                  | unknown 6, warn 2
          field=x') FROM events --              |
          """)
  void countsTheRowsOfEachValue(String parameters, @Nullable String expected) {
    assertThat(String.join(", ", values(("index=shop-*&" + parameters).split("&"))))
        .isEqualTo(requireNonNullElse(expected, ""));
  }

  @Test
  void readsNoRowForTheFieldsOfAFileOrTheValuesOfATag() throws IOException {
    server.commit("logstash-stored", "{\"host\":\"db-1\",\"a\":{\"b\":1}}", "{}");
    assertThat(get(200, LIST, "index=logstash-stored").get("rows_scanned").asInt()).isZero();
    for (String name : List.of("host", "host.name", "source", "detected_level")) {
      JsonNode values = get(200, VALUES, "index=logstash-stored", "field=" + name, "start=0");
      assertThat(values.get("rows_scanned").asInt()).as(name).isZero();
    }
    JsonNode teams = get(200, VALUES, "index=shop-old", "field=team", "limit=2");
    assertThat(teams.get("rows_scanned").asInt()).isZero();
    assertThat(teams.get("truncated").asBoolean()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          fields        | table=events                      | The parameters are index, start, end,
          fields        | index=a&index=b                   | "index" is given 2 times
          fields        | index=shop-olt                    | Did you mean "shop-old"?
          fields        | start=yesterday                   | start is "yesterday", but must be
          fields        | end=now 1h                        | write + as %2B
          fields        | end=2026-03-01T12:00:00 02:00     | write + as %2B
          fields        | start=now&end=now-1h              | must be later than start
          fields        | limit=0                           | from 1 to 10000
          fields        | allow_partial=yes                 | must be true or false
          fields/values | index=events                      | Name one field
          fields/values | field=*                           | Name one field
          fields/values | index=events" --&field=a          | Unknown table
          fields/values | index=events&field=a&search=a AND | search at its character 6
          """)
  void refusesWhatItDoesNotUnderstand(String route, String parameters, String reason) {
    assertThat(get(400, "/api/v1/" + route, parameters.split("&")).get("error").asString())
        .contains(reason)
        .doesNotContain("At line");
  }

  @Test
  void refusesParametersThatAreNotUtf8() {
    for (String route : List.of(LIST + "?prefix=%ff", "/api/v1/changes?subject=%ff")) {
      assertThat(expect(400, TestServer.get(server.queryUrl() + route)).toString())
          .contains("Percent-encode");
    }
  }

  @Test
  void countsInReleasedFilesTheRowsThatASearchFinds(@TempDir Path copy) throws IOException {
    FileSystemUtils.copyRecursively(Path.of("src/test/fixtures/release-0.1"), copy);
    try (TestServer released = ManualServer.start(copy)) {
      JsonNode fields =
          expect(200, TestServer.get(released.queryUrl() + LIST + "?index=events")).get("fields");

      assertThat(fields).anyMatch(field -> !field.get("column").asBoolean());
      for (JsonNode field : fields) {
        String sql = "SELECT count(*) FROM events WHERE search('%s: *')";
        assertThat(released.number(sql.formatted(field.get("name").asString())))
            .as("%s", field)
            .isEqualTo(field.get("count").asLong());
      }
    }
  }

  @Test
  void failsRatherThanLeaveOutRowsThatCannotBeReadNow() throws IOException {
    for (int segment = 0; segment < 2; segment++) {
      server.bulk("logstash-gap", List.of("{\"a\":1}"));
      server.seal();
    }
    Path first =
        FileTree.matching(server.dataDirectory().resolve("wal"), "/logstash-gap/sealed/.+").get(0);
    Path away = Files.move(first, server.dataDirectory().resolve("away"));
    try {
      get(503, LIST, "index=logstash-gap");
      get(503, VALUES, "index=logstash-gap", "field=a");
      JsonNode partial = get(200, LIST, "index=logstash-gap", "allow_partial=true");
      assertThat(partial.get("rows").asInt()).isOne();
      assertThat(partial.at("/warnings/0").asString()).contains("is missing");
    } finally {
      Files.move(away, first);
    }
  }

  @Test
  void isAQueryOfTheCallersTenantAlone() throws IOException {
    try (TestServer guarded = Tenants.start(server.dataDirectory())) {
      String own = LIST + "?index=events&prefix=a%20b";
      assertThat(expect(200, Tenants.call(guarded, "a", "GET", own, "")).get("rows").asInt())
          .isZero();
      expect(400, Tenants.call(guarded, "a", "GET", VALUES + "?index=shop-old&field=team", ""));
      expect(400, Tenants.call(guarded, "a", "GET", LIST + "?index=events&limit=x", ""));

      assertThat(Tenants.audit(guarded, "a", "index=", 3))
          .extracting(
              row -> row.get("endpoint").asString(),
              row -> row.get("query").asString(),
              row -> row.get("status").asString())
          .containsExactly(
              tuple(LIST, "index=events&prefix=a b", "succeeded"),
              tuple(VALUES, "index=shop-old&field=team", "failed"),
              tuple(LIST, "index=events&limit=x", "refused"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"intact", "damaged", "unknown"})
  void staysExactWhenRowsHaveEndlessKeys(String state) throws IOException {
    String index = "ids-" + state;
    // Two row groups, or enough keys for several passes.
    int rows = state.equals("intact") ? 66_000 : 3000;
    create(
        index,
        "ts",
        IntStream.range(0, rows)
            .mapToObj(n -> "\"u\":{\"k%d\":1%s}".formatted(n, n > 2000 ? ",\"late\":[]" : ""))
            .toList());
    if (state.equals("intact")) {
      // A table that has been queried has its footers read ahead, before they could be changed.
      assertKnowsItsPaths(index, rows);
    }
    server.drain();
    Path file =
        FileTree.matching(server.dataDirectory().resolve("warehouse"), index + ".*\\.parquet")
            .get(0);
    if (state.equals("damaged")) {
      Tampering.damage(file, new Random(3));
    } else if (state.equals("unknown")) {
      Tampering.makeUnknown(file);
    }
    assertKnowsItsPaths(index, rows);
  }

  private void assertKnowsItsPaths(String index, int rows) {
    TableView view =
        server.bean(TableViews.class).open(TenantId.DEFAULT, new IndexId(index)).orElseThrow();
    TableFields fields = new TableFields(view, () -> {});
    TimeRange early = new TimeRange(0, (NOON + 2000) * 1000);
    for (int twice = 0; twice < 2; twice++) {
      assertThat(List.of("u", "u.k0", "u.k" + (rows - 1), "u.late"))
          .allMatch(path -> fields.has(path, TimeRange.ALL));
      assertThat(List.of("ERROR", "k0", "U", "u.k", "u.u", "u.k" + rows, "body", "body.u"))
          .noneMatch(path -> fields.has(path, TimeRange.ALL));
      assertThat(fields.has("u.k2000", early)).isTrue();
      assertThat(fields.has("u.late", early)).isFalse();
    }
    assertThat(fields.mayHold("u", TimeRange.ALL, paths -> paths.mayHaveArray("u.late.x")))
        .isTrue();
    assertThat(fields.mayHold("u", TimeRange.ALL, paths -> paths.mayHaveArray("u"))).isFalse();
    assertThat(fields.names(TimeRange.ALL)).contains("u");
    assertThat(fields("index=" + index, "limit=4"))
        .containsExactly(
            "detected_level text " + rows,
            "ts datetime " + rows,
            "u object " + rows,
            "u.late array " + (rows - 2001));
    assertThat(fields("index=" + index, "prefix=u.k299", "limit=2", "end=" + (NOON + 2991)))
        .containsExactly("u.k299 long 1", "u.k2990 long 1");
  }

  /** One row each millisecond from noon. */
  private void create(String index, String time, List<String> members) {
    server.createIndex(CONFIG.formatted(index, time));
    server.bulk(
        index,
        IntStream.range(0, members.size())
            .mapToObj(n -> "{\"%s\":%d,%s}".formatted(time, NOON + n, members.get(n)))
            .toList());
  }

  private List<String> fields(String... parameters) {
    return get(200, LIST, parameters)
        .get("fields")
        .valueStream()
        .map(
            field ->
                String.join(
                    " ",
                    field.get("name").asString(),
                    field.get("types").toString().replaceAll("[\\[\\]\"]", ""),
                    field.get("count").asString()))
        .toList();
  }

  private List<String> values(String... parameters) {
    return get(200, VALUES, parameters)
        .get("values")
        .valueStream()
        .map(value -> value.get("value").asString() + " " + value.get("count"))
        .toList();
  }

  private JsonNode get(int status, String route, String... parameters) {
    String query =
        Stream.of(parameters)
            .map(parameter -> parameter.split("=", 2))
            .map(parts -> parts[0] + "=" + URLEncoder.encode(parts[1], UTF_8))
            .collect(Collectors.joining("&"));
    return expect(status, TestServer.get(server.queryUrl() + route + "?" + query));
  }
}
