package org.siglake.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.siglake.testing.TestServer.JSON;
import static org.siglake.testing.TestServer.expect;

import com.microsoft.playwright.Request;
import com.microsoft.playwright.Route;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.TestServer;

/** The page in a browser, on data that is awkward. Each test has a tenant of its own. */
@Tag("services")
class PageTest {
  private static final List<String> TENANTS =
      List.of(
          "empty", "text", "random", "numbers", "long", "indexes", "years", "slow", "race", "words",
          "tied");

  private static TestServer server;
  private static Chromium chromium;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    Path tokens = directory.resolve("tokens.json");
    Files.writeString(
        tokens,
        JSON.writeValueAsString(
            TENANTS.stream()
                .map(tenant -> Map.of("token", tenant, "subject", tenant, "tenant", tenant))
                .toList()));
    server = TestServer.start(directory.resolve("data"), "--auth-tokens-file=" + tokens);
    chromium = new Chromium();
  }

  @AfterAll
  static void stop() {
    server.close();
    chromium.close();
  }

  @Test
  void asksForATokenShowsHowToSendAndThenFollowsWhatArrives() {
    try (Tab tab = chromium.newTab()) {
      tab.page.navigate(server.queryUrl());
      tab.find("dialog input").fill("wrong");
      tab.keys("Enter");
      tab.expect("dialog [role=alert]").containsText("token");
      tab.find("dialog input").fill("empty");
      tab.keys("Enter");
      tab.expect(".welcome").containsText("siglake import");
      tab.accountFor(401);

      send("empty", "events", message("first"));
      tab.expectMessages("first");
      assertThat(tab.page.url()).doesNotContain("empty");
      tab.press("Live");
      tab.expect(".live[aria-pressed=true]").isVisible();
      send("empty", "events", message("again"), message("again"));
      tab.expectMessages("again", "again", "first");
      tab.openRow("first");
      tab.expect(".live").hasText("Paused");
      tab.openRow("first");
      send("empty", "events", message("last"));
      tab.expectMessages("last", "again", "again", "first");
      tab.expect(".totals strong").hasText("4 rows");
    }
  }

  @Test
  void keepsMarkupQuotesEscapesAndFormulasAsText() throws IOException {
    String markup = "<img src=x onerror=alert(1)><b>bold</b> &amp;";
    String quotes = "it's \"so\"'); DROP TABLE events; -- \\";
    send(
        "text",
        "events",
        JSON.writeValueAsString(Map.of("message", markup, "host", "<i>h</i>", "<u>k'\"", quotes)),
        message("\u001b[31mred\u001b[0m \u202egnp.exe"),
        message("=1+1"));
    try (Tab tab = open("text", "")) {
      tab.expect(".message:has-text('red')").hasText("\\x1b[31mred\\x1b[0m \\u202egnp.exe");
      tab.openRow("bold");
      tab.expect(Tab.value("raw")).hasText(markup);
      tab.press("Only rows with this <u>k'\"");
      tab.expect(".chip-value").hasText(quotes);
      tab.expectMessages(markup);
      tab.search("it's OR <b>bold");
      tab.expect("mark").hasText("b>bold");
      tab.press("Open in SQL");
      tab.expect(".answer td:has-text('bold')").hasText(markup);
      assertThat(tab.page.locator("main :is(img, b, i, u)").count()).isZero();

      tab.write("SELECT raw, 9007199254740993 AS n FROM events WHERE raw LIKE '=%'");
      Path csv = tab.page.waitForDownload(() -> tab.press("CSV")).path();
      assertThat(Files.readAllLines(csv).get(1)).matches("\"?'=1\\+1\"?,9007199254740993");

      tab.press("Search");
      tab.search("\"open");
      tab.expect("[role=alert]")
          .containsText("Cannot read the search at its character 1: this quote is never closed.");
      tab.accountFor(400);
    }
  }

  @Test
  void marksWordsAsTheSearchFindsThem() {
    send(
        "words",
        "events",
        message(
            "\033[31mERROR\033[0m cafe\u0301 cafe ระบบเชื่อมต่อไม่ได้ IOException at /api/v1/cart"));
    Map<String, String> marks =
        Map.of(
            "error && !nothing", "ERROR",
            "message: café", "cafe\u0301",
            "เชื่อมต่อ", "เชื่อมต่อ",
            "*exception _exists_:raw", "IOException",
            "/api/*/cart timestamp:[now-1h TO *]", "/api/v1/cart",
            "*:at", "at");
    try (Tab tab = open("words", "")) {
      tab.expect(".row").hasCount(1);
      marks.forEach(
          (search, marked) -> {
            tab.search(search);
            tab.expect(".message mark").hasText(new String[] {marked});
          });
    }
  }

  @Test
  void pagesThroughRowsOfOneTimeInTheOrderSentAndColoursNumericLevels() {
    String row = "{\"timestamp\": \"2026-03-01T08:00:00Z\", \"message\": \"%d\", \"level\": %d}";
    String[] rows =
        IntStream.range(0, 1100)
            .mapToObj(n -> row.formatted(n, n % 100 == 0 ? 50 : 30))
            .toArray(String[]::new);
    commit("tied", "events", Arrays.copyOfRange(rows, 0, 700));
    send("tied", "events", Arrays.copyOfRange(rows, 700, rows.length));
    try (Tab tab = open("tied", "")) {
      tab.expect(".key.error").hasText("11 errors");
      for (int shown : List.of(1000, 1100)) {
        tab.press("Show older rows");
        tab.expect(".row").hasCount(shown);
      }

      tab.expect(".foot").hasText("No older rows match in this range.");
      tab.expect(".row.error").hasCount(11);
      assertThat(tab.page.locator(".row .message").allTextContents())
          .isEqualTo(IntStream.range(0, 1100).mapToObj(n -> "" + (1099 - n)).toList());
    }
  }

  @Test
  void filterOnAnyFieldOfARowFindsThatRowAndItsOppositeAllOthers() {
    String[] pieces = {
      "'", "\"", "\\", "\n", "\r\n", "\t", " ", "\0", "--", "/*", ";", "$", "?", "%", "&", "=", "#",
      "+", ".", "é", "茶", "😀", "a"
    };
    Random random = new Random(8);
    Supplier<String> text =
        () ->
            random.ints(5, 0, pieces.length).mapToObj(i -> pieces[i]).collect(Collectors.joining());
    Stream<String> awkward =
        IntStream.range(0, 12)
            .mapToObj(
                i ->
                    JSON.writeValueAsString(
                        Map.of("message", i + text.get(), text.get(), text.get())));
    Stream<String> shapes =
        Stream.of(
            "{\"message\": \"n\", \"a.b\": 1.50, \"a\": {\"b\": 2, \"c\": {\"d\": true}}, \"__proto__\": \"\"}",
            "{\"message\": \"m\", \"k\": {\"x.y\": 1}, \"p.q\": {\"r\": 1}, \"list\": [1.0], \"e\": 1e3}");
    send("random", "events", Stream.concat(awkward, shapes).toArray(String[]::new));
    String script =
        """
        async () => {
          const [api, queries, state, tables, { rowsOf }] = await Promise.all(
            ["core/api", "core/queries", "core/state", "core/tables", "logs/row"].map(
              (name) => import(`./page/${name}.js`)));
          const { signal } = new AbortController();
          const source = await tables.requireSource("events", signal);
          const find = async (...filters) => {
            const conditions = queries.filtering(source, state.settle({ filters }).filters);
            const answer = await api.sql(queries.rows(source, conditions, 99), signal);
            return rowsOf(source, answer);
          };
          const outcomes = [];
          for (const row of await find()) {
            for (const { id, text, comparable } of row.fields) {
              if (comparable && /^(raw|attributes)/.test(id)) {
                const [on, out] = [await find({ field: id, value: text }), await find({ field: id, value: text, not: true })];
                outcomes.push(on.length === 1 && on[0].key === row.key && out.length === 13 ? "found" : `${id}=${text}`);
              }
            }
          }
          return outcomes;
        }""";
    try (Tab tab = open("random", "view=indexes")) {
      assertThat(tab.page.evaluate(script)).isEqualTo(Collections.nCopies(12 * 2 + 8, "found"));
    }
  }

  @Test
  void showsAndFiltersSixtyFourBitNumbersExactly() {
    createIndex("numbers", "orders", "");
    send(
        "numbers",
        "orders",
        "{\"id\": 9007199254740993, \"other\": 18446744073709551615}",
        "{\"id\": 9007199254740992, \"other\": 18446744073709551614}");
    try (Tab tab = open("numbers", "")) {
      tab.openRow("id=9007199254740993");
      tab.expect(Tab.value("attributes.other")).hasText("18446744073709551615");
      tab.press("No rows with this id");
      tab.expectMessages("id=9007199254740992 other=18446744073709551614");
      tab.press("Open in SQL");
      tab.expect(".answer td.number").hasText("9007199254740992");
    }
  }

  @Test
  void laysOutOnlyASmallPartOfAMegabyteLine() {
    send("long", "events", message("word ".repeat(200_000) + "needle " + "x".repeat(100_000)));
    try (Tab tab = open("long", "text=needle")) {
      tab.expect(".message mark").hasText("needle");
      tab.openRow("needle");
      tab.press("Show more (1,095,007 characters left)");
      tab.expect(".block button").hasText("Show more (1,075,007 characters left)");
      tab.press("Open in SQL");
      tab.expect(".answer").containsText("word word");
      assertThat(tab.find("body").textContent().length()).isLessThan(70_000);
    }
  }

  @Test
  void listsIndexesWithTheirSizeRetentionWaitingRowsAndRejects() {
    createIndex("indexes", "orders", ", \"retention\": {\"period_secs\": 315360000}");
    send("indexes", "nowhere", "{}", "{}");
    send("indexes", "orders", "{\"id\": 1}", "{\"id\": 2}", "{\"lost\": \"no id\"}");
    commit("indexes", "orders", "{\"id\": 3}");
    await().until(() -> rejects("indexes") == 1);
    try (Tab tab = open("indexes", "view=indexes")) {
      tab.expect("[data-index=orders] [data-label=Rows]").hasText("3");
      tab.expect("[data-index=orders] [data-label=Size]").containsText(Pattern.compile("[1-9].*B"));
      tab.expect("[data-index=orders] [data-label=Retention]").hasText("3,650 d");
      tab.expect("[data-index=events] [data-label=Retention]").hasText("default");
      tab.expect("[data-index=nowhere]").containsText(Pattern.compile("unresolved.*2 rows"));
      tab.find("[data-index=orders] [data-label=Rejected] a").click();
      tab.expect(".message").containsText("no id");
    }
  }

  @Test
  void opensOnOldRowsAndTakesAPatternARangeAndAZone() {
    commit("years", "logstash-2008", dated("2008-11-09T20:36:15Z"), dated("1970-01-02T00:00:00Z"));
    commit("years", "logstash-2200", dated("2200-01-01T00:00:00Z"));
    try (Tab tab = open("years", "")) {
      tab.expect("[title='Time range']").hasText("All time");
      tab.expect(".row:first-child time").hasText("2008-11-10 02:21:15.000");
      tab.find(".table-picker > button").click();
      tab.page.keyboard().type("logs*");
      tab.keys("Enter");
      tab.expect(".totals strong").hasText("3 rows");

      tab.press("Local time");
      tab.expect(".row:first-child time").hasText("2200-01-01 00:00:00.000");
      tab.find("[title='Time range']").click();
      tab.page.getByLabel("From").fill("2008-11-09T20:36:15");
      tab.find("label:has-text('To') input").fill("2008-11-09T20:36:16");
      tab.press("Apply");
      tab.expect(".totals strong").hasText("1 row");
      tab.find(".histogram .u-over").click();
      tab.expect(".empty").containsText("No rows match");
      tab.press("Search all time");
      tab.expect(".row").hasCount(3);
    }
  }

  @Test
  void abortsTheRequestsOfASearchThatIsSuperseded() {
    send("slow", "events", message("slow"), message("quick"));
    try (Tab tab = open("slow", "")) {
      tab.expect(".row").hasCount(2);
      List<Route> held = new ArrayList<>();
      List<Request> aborted = new ArrayList<>();
      tab.page.onRequestFailed(aborted::add);
      tab.page.route(
          "**/api/v1/sql",
          route -> {
            if (route.request().postData().contains("search('slow')")) {
              held.add(route);
            } else {
              route.resume();
            }
          });
      tab.search("slow");
      tab.page.waitForCondition(() -> held.size() == 2);
      tab.search("quick");
      tab.expectMessages("quick");
      assertThat(aborted).containsAll(held.stream().map(Route::request).toList());
    }
  }

  @Test
  void opensOnLogsThatAreCommittedWhileItChoosesATable() {
    commit("race", "siglake-traces-default", "{}");
    try (Tab tab = open("race", "view=indexes")) {
      tab.expect("[data-index=events] [data-label=Rows]").hasText("0");
      tab.page.route(
          "**/api/v1/lanes",
          route -> {
            commit("race", "events", message("just in"));
            route.resume();
          });
      tab.press("Search");
      tab.expectMessages("just in");
    }
  }

  private static Tab open(String tenant, String state) {
    Tab tab = chromium.newTab();
    tab.page.addInitScript("sessionStorage.setItem('siglake.token', '%s')".formatted(tenant));
    tab.page.navigate(server.queryUrl() + "/#" + state);
    return tab;
  }

  private static void createIndex(String tenant, String id, String more) {
    String config =
        """
        {"index_id": "%s", "doc_mapping": {"timestamp_field": "at", "field_mappings": [
          {"name": "at", "type": "datetime", "required": true},
          {"name": "id", "type": "long", "required": true}]}%s}"""
            .formatted(id, more);
    expect(201, post(tenant, server.queryUrl() + "/api/v1/indexes", config));
  }

  private static long rejects(String tenant) {
    String request = "{\"query\": \"SELECT count(*) AS n FROM rejected_documents\"}";
    return expect(200, post(tenant, server.queryUrl() + "/api/v1/sql", request))
        .at("/rows/0/n")
        .asLong();
  }

  private static void send(String tenant, String index, String... documents) {
    bulk(tenant, index + "/_bulk", documents);
  }

  private static void commit(String tenant, String index, String... documents) {
    bulk(tenant, index + "/_bulk?commit=force", documents);
  }

  private static void bulk(String tenant, String path, String... documents) {
    String body = TestServer.bulkBody(List.of(documents));
    assertThat(
            expect(200, post(tenant, server.ingestUrl() + "/" + path, body))
                .get("errors")
                .asBoolean())
        .isFalse();
  }

  private static HttpResponse<String> post(String tenant, String url, String body) {
    return TestServer.send("POST", url, body.getBytes(UTF_8), "Authorization", "Bearer " + tenant);
  }

  private static String message(String text) {
    return JSON.writeValueAsString(Map.of("message", text));
  }

  private static String dated(String time) {
    return JSON.writeValueAsString(Map.of("timestamp", time, "message", "old"));
  }
}
