package org.siglake.page;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.siglake.testing.TestServer.JSON;

import com.google.common.collect.ImmutableMap;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.BoundingBox;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.TestServer;

/** What the page shows is what is stored. Each test has an index of its own. */
@Tag("services")
class RightRowsTest {
  private static final String READER =
      "{\"token\": \"%1$s\", \"subject\": \"reader\", \"tenant\": \"%1$s\"}";

  private static Path tokens;
  private static TestServer server;
  private static Chromium chromium;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    tokens = directory.resolve("tokens.json");
    allow("shop", "first", "second");
    server =
        TestServer.start(
            directory.resolve("data"), "--auth-tokens-file=" + tokens, "--auto-create-indexes");
    chromium = new Chromium();
  }

  @AfterAll
  static void stop() {
    server.close();
    chromium.close();
  }

  @Test
  void liveOutlastsAFailureAndShowsLateRowsAndABurstOnceWithoutMovingWhatIsRead() {
    send("live", 600, n -> Map.of("message", "old " + n));
    try (Tab tab = open("table=live&range=15m&not.attributes.drop=yes")) {
      tab.expect(".row").hasCount(500);
      tab.page.route(
          "**/api/v1/tail",
          route -> route.fulfill(new Route.FulfillOptions().setStatus(503)),
          new Page.RouteOptions().setTimes(1));
      tab.press("Live");
      tab.expect("[role=alert]").containsText("503");
      tab.accountFor(503);
      tab.expect("[role=alert]").hasCount(0);

      String late = Instant.now().minusSeconds(30).toString();
      send(
          "live",
          1300,
          n -> Map.of("message", "burst " + n, "@timestamp", late, "drop", n < 100 ? "yes" : "no"));
      tab.expect(".row").hasCount(1700);
      assertThat(messages(tab))
          .doesNotHaveDuplicates()
          .startsWith("burst 1299")
          .contains("burst 100");

      tab.find(".matches .scroller").evaluate("list => list.scrollTop = 300");
      tab.expect(".live").hasText("Paused");
      send("live", 5200, n -> Map.of("message", "flood " + n));
      tab.find(".matches .scroller").evaluate("list => list.scrollTop = 0");
      tab.expect(".notice").containsText("200 rows came too fast");
      tab.expect(".row:first-child .message").hasText("flood 5199");
    }
  }

  @Test
  void liveShowsEachOfFiftyRowsASecondOnce() {
    send("steady", 1, n -> Map.of("message", "first"));
    try (Tab tab = open("table=steady&range=15m&live=1")) {
      tab.expectMessages("first");
      AtomicInteger sent = new AtomicInteger();

      await()
          .pollInterval(Duration.ofMillis(200))
          .atMost(Duration.ofMinutes(1))
          .until(
              () -> {
                String body =
                    TestServer.bulkBody(
                        Stream.generate(
                                () -> "{\"message\": \"row %d\"}".formatted(sent.incrementAndGet()))
                            .limit(10)
                            .toList());
                TestServer.expect(
                    200, server.postIngest("/steady/_bulk", body, "Authorization", "Bearer shop"));
                return sent.get() == 300;
              });

      tab.expect(".row").hasCount(301);
      assertThat(messages(tab)).doesNotHaveDuplicates().startsWith("row 300", "row 299");
    }
  }

  @Test
  void linesAroundOneOfThousandsAtOneTimeAreItsPodsInTheOrderSent() {
    send(
        "pods",
        6000,
        n ->
            Map.of(
                "log",
                "at frame " + n,
                "@timestamp",
                "2026-03-01T08:00:00Z",
                "kubernetes",
                Map.of("pod_name", "pod-" + n % 2, "container_name", "cart")));
    try (Tab tab = open("table=pods&text=700")) {
      tab.openRow("at frame 700");
      tab.press("Lines around it");

      tab.expect(".row.anchor .message").hasText("at frame 700");
      assertThat(messages(tab))
          .isEqualTo(IntStream.rangeClosed(300, 400).mapToObj(n -> "at frame " + 2 * n).toList());
      tab.press("Later lines");
      tab.expect(".row.anchor .message").hasText("at frame 800");
    }
  }

  @Test
  void listReachesTheFirstOfSevenThousandLinesAndCanBeginWithIt() {
    send("file", 7000, n -> Map.of("message", "line " + (n + 1)));
    try (Tab tab = open("table=file")) {
      for (int last = 6501; last > 1; last -= 500) {
        tab.expect(".row:last-child .message").hasText("line " + last);
        tab.find(".foot button").dispatchEvent("click");
      }
      tab.expect(".row:last-child .message").hasText("line 1");
      tab.expect(".notice").containsText("begins with row 2,001");
      assertThat(messages(tab))
          .isEqualTo(IntStream.range(0, 5000).mapToObj(n -> "line " + (5000 - n)).toList());

      tab.press("Oldest first");
      tab.expect(".row:first-child .message").hasText("line 1");
      tab.press("Show newer rows");
      tab.expect(".row:last-child .message").hasText("line 1000");
    }
  }

  @Test
  void errorsAreCountedHoweverTheirSendersNameThem() {
    List<Map<String, Object>> levels =
        List.of(
            Map.of("level", 50),
            Map.of("severity", "ERROR"),
            Map.of("log", Map.of("level", "err")),
            Map.of("PRIORITY", "3"));
    send(
        "levels",
        107,
        n ->
            ImmutableMap.<String, Object>builder()
                .put("message", "m")
                .putAll(levels.get(n % 4))
                .build());
    try (Tab tab = open("table=levels")) {
      tab.expect(".key.error").hasText("107 errors");
      tab.expect(".row.error").hasCount(107);
    }
  }

  @Test
  void labelWithDotsFiltersByAClickAndHasAllItsValuesListed() {
    String field = "attributes.kubernetes.labels.app.kubernetes.io/name";
    send(
        "labels",
        900,
        n ->
            Map.of(
                "message",
                "m" + n,
                "kubernetes",
                Map.of(
                    "labels", Map.of("app.kubernetes.io/name", n == 0 ? "Rare" : "app" + n % 9))));
    try (Tab tab = open("table=labels")) {
      String facet = ".facet[data-field='%s']".formatted(field);
      tab.find(facet + " summary").click();
      tab.expect(facet + " .top-value").hasCount(6);
      tab.find(facet + " button:has-text('More values')").click();
      tab.expect(facet + " .top-value").hasCount(10);
      tab.find(facet + " input").fill("rar");
      tab.expect(facet + " .top-value").hasText(new String[] {"Rare1"});
      tab.find(facet + " .top-value").hover();
      tab.press("Only rows with this kubernetes.labels.app.kubernetes.io/name");
      tab.expectMessages("m0");
    }
  }

  @Test
  void tokenOfAnotherTenantShowsItsRowsAndItsName() throws IOException {
    for (String tenant : List.of("first", "second")) {
      bulk(tenant, "events", List.of("{\"message\": \"of " + tenant + "\"}"));
    }
    try (Tab tab = chromium.newTab()) {
      tab.page.navigate(server.queryUrl());
      signIn(tab, "first");
      allow("shop", "second");
      await()
          .until(
              () ->
                  TestServer.get(
                              server.queryUrl() + "/api/v1/caller", "Authorization", "Bearer first")
                          .statusCode()
                      == 401);

      tab.press("Indexes");
      tab.find("dialog input").fill("second");
      tab.keys("Enter");
      tab.expect(".caller").hasText("second");
      tab.press("Search");
      tab.expectMessages("of second");
      tab.accountFor(401);
    }
  }

  @Test
  void enterStartsALineUnlessASuggestionWasChosenAndUnrunTextSurvivesAChangeOfTab() {
    try (Tab tab = open("view=sql&sql=SELECT+1")) {
      tab.expect(".status").containsText("1 row");
      tab.write("SELECT count(*) AS ");
      tab.page.keyboard().type("n");
      tab.expect(".CodeMirror-hints").isVisible();
      tab.keys("Enter");
      tab.suggest("FROM even", "events");
      tab.keys("ArrowDown", "Enter");
      tab.press("Indexes");
      tab.expect("[data-index=events]").isVisible();
      tab.press("SQL");

      tab.expect(".CodeMirror-line").hasText(new String[] {"SELECT count(*) AS n", "FROM events"});
    }
  }

  @Test
  void chartHasALineForEachNumericStatusAndKeepsDaysFractionsAndSigns() {
    try (Tab tab = open("view=sql")) {
      tab.write(
          "SELECT CAST(d AS DATE) AS d, status, n FROM (VALUES ('2026-03-01', 200, 0.0004), ('2026-03-01', 500, 0.0001), ('2026-03-02', 200, 0.0002), ('2026-03-09', 500, 0.0001)) AS t(d, status, n)");
      tab.press("Run");
      tab.expect(".result-chart .key .label").hasText(new String[] {"200", "500"});
      BoundingBox plot = tab.find(".result-chart .u-over").boundingBox();
      tab.page.mouse().move(plot.x + 2, plot.y + 20);
      tab.expect("figcaption").hasText("2000.00045000.00012026-03-01 00:00:00.000 UTC");
      tab.page.mouse().move(plot.x + plot.width / 4, plot.y + 20);
      tab.expect("figcaption").hasText("2005002026-03-03 00:00:00.000 UTC");

      tab.write("SELECT * FROM (VALUES ('up', 3), ('down', -1)) AS t(k, n)");
      tab.press("Run");
      tab.expect(".bar.negative").hasAttribute("style", "--share: 0.25; --start: 0;");
      tab.expect(".bar:not(.negative)").hasAttribute("style", "--share: 0.75; --start: 0.25;");
    }
  }

  @Test
  void traceHasItsLinesFromEveryTableByAnySpellingOfItsId() {
    String id = "0af7651916cd43dd8448eb211c80319c";
    send("trace-a", 1, n -> Map.of("message", "one", "traceId", id.toUpperCase(Locale.ROOT)));
    send(
        "trace-b",
        2,
        n ->
            n == 0
                ? Map.of("message", "two", "trace", Map.of("id", id))
                : Map.of("message", "other"));
    try (Tab tab = open("table=trace-a")) {
      tab.openRow("one");
      tab.press("Trace");

      tab.expectMessages("one", "two");
      tab.expect(".row.anchor .message").hasText("one");
    }
  }

  private static void signIn(Tab tab, String tenant) {
    tab.find("dialog input").fill(tenant);
    tab.keys("Enter");
    tab.expectMessages("of " + tenant);
    tab.expect(".caller").hasText(tenant);
  }

  private static List<String> messages(Tab tab) {
    return tab.find(".row .message").allTextContents();
  }

  private static Tab open(String state) {
    Tab tab = chromium.newTab();
    tab.page.addInitScript("sessionStorage.setItem('siglake.token', 'shop')");
    tab.page.navigate(server.queryUrl() + "/#" + state);
    return tab;
  }

  private static void allow(String... tenants) throws IOException {
    Path next =
        Files.writeString(
            tokens.resolveSibling("next"),
            Stream.of(tenants).map(READER::formatted).toList().toString());
    Files.move(next, tokens, StandardCopyOption.ATOMIC_MOVE);
  }

  private static void send(String index, int count, IntFunction<Map<String, ?>> document) {
    bulk(
        "shop",
        index,
        IntStream.range(0, count).mapToObj(document).map(JSON::writeValueAsString).toList());
  }

  private static void bulk(String tenant, String index, List<String> documents) {
    HttpResponse<String> answer =
        server.postIngest(
            "/" + index + "/_bulk?commit=force",
            TestServer.bulkBody(documents),
            "Authorization",
            "Bearer " + tenant);
    assertThat(TestServer.expect(200, answer).get("errors").asBoolean()).isFalse();
  }
}
