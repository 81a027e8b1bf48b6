package org.siglake.page;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.Api;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.util.TestSocketUtils;

/** What helps around a search: links, files, reasons, widths, zones, and the first steps. */
@Tag("services")
@ServerTest(flags = "--auto-create-indexes")
class SearchAidsTest {
  @Autowired private TestServer server;

  private static Chromium chromium;

  @BeforeAll
  static void start(@Autowired TestServer server) {
    Api api = new Api(server, "any");
    String recent = Instant.now().minusSeconds(120).toString();
    api.bulk(
        "/app/_bulk?commit=force",
        Stream.concat(
                Stream.of(
                    Map.of(
                        "message",
                        "oldest",
                        "customer",
                        "acme",
                        "service",
                        "s".repeat(50),
                        "@timestamp",
                        recent)),
                IntStream.range(0, 600)
                    .mapToObj(n -> Map.of("message", "line " + n, "service", "web")))
            .toList());
    api.bulk(
        "/zoned/_bulk?commit=force",
        Stream.of("03:00", "09:00", "20:00")
            .map(
                time ->
                    Map.of("message", time + " UTC", "@timestamp", "2026-03-01T" + time + ":00Z"))
            .toList());
    chromium = new Chromium();
  }

  @AfterAll
  static void stop() {
    chromium.close();
  }

  @Test
  void linkCanFixItsTimes() {
    try (Tab tab = open("table=app&range=1h&text=oldest")) {
      tab.expectMessages("oldest");
      tab.press("Link");
      String fixed = tab.field("Link").inputValue();
      tab.find(".share [type=checkbox]").uncheck();

      assertThat(tab.field("Link").inputValue()).isEqualTo(tab.page.url());
      assertThat(fixed).containsPattern("range=[\\d-]+T[\\d:.]+Z/").contains("text=oldest");
      tab.page.navigate(fixed);
      tab.expect("[title='Time range']").containsText("–");
      tab.expectMessages("oldest");
    }
  }

  @Test
  void resultsFadeUnderAnotherTextAndTheFileHasTheirRows() throws IOException {
    try (Tab tab = open("table=app&range=1h&text=line")) {
      tab.expect(".totals strong").hasText("600 rows");
      assertThat(download(tab)).hasSize(601).last().asString().contains("line 0");
      tab.find(".search-box > input").fill("oldest");
      tab.expect(".pending").isVisible();
      tab.expect(".results").hasCSS("opacity", "0.45");
      tab.keys("Enter");
      tab.expect(".results").hasCSS("opacity", "1");

      tab.expectMessages("oldest");
      tab.press("Open in SQL");
      tab.expect(".status").containsText("1 row");
      tab.write("SELECT 7 AS n");
      tab.expect(".sql > .scroller").hasCSS("opacity", "0.45");
      assertThat(download(tab)).last().isEqualTo("7");
      tab.expect(".answer td").hasText("7");
    }
  }

  @Test
  void searchWithoutRowsSaysWhy() {
    try (Tab tab = open("table=app&range=1h&text=acme")) {
      tab.expect(".reason").containsText("Words are looked for in raw");
      tab.press("Look in every field");
      tab.expectMessages("oldest");

      tab.page.navigate(server.queryUrl() + "/#table=app&range=1h&text=oldest&is.service=web");
      tab.expect(".reason").hasText("The filters leave out every row that the search finds.");
      tab.page.navigate(server.queryUrl() + "/#table=zoned&range=1h");
      tab.expect(".reason").hasText("zoned has no rows in this range of time.");
    }
  }

  @Test
  void listsAFieldThatOnlyAnOldRowHas() {
    try (Tab tab = open("table=app&range=1h")) {
      tab.find(".facet[data-field='attributes.customer'] summary").click();

      tab.expect(".facet[data-field='attributes.customer'] .top-value .label").hasText("acme");
    }
  }

  @Test
  void columnCanBeWidened() {
    try (Tab tab = open("table=app&range=1h&text=oldest")) {
      String isCut = "cell => cell.scrollWidth > cell.clientWidth";
      assertThat(tab.find(".row .cell").evaluate(isCut)).isEqualTo(true);

      tab.find(".handle").hover();
      tab.page.mouse().down();
      tab.page.mouse().move(1100, 300);
      tab.page.mouse().up();

      assertThat(tab.find(".row .cell").evaluate(isCut)).isEqualTo(false);
    }
  }

  /** Kathmandu is 5:45 ahead. */
  @Test
  void typedTimeIsInTheZoneShown() {
    try (Tab tab = open("table=zoned&range=all")) {
      tab.search("timestamp:2026-03-01 timestamp >= 2026-03-01 10:00");
      tab.expectMessages("09:00 UTC");

      tab.press("Local time");

      tab.expectMessages("20:00 UTC");
    }
  }

  @Test
  void welcomeOutlastsARestartShowsWaitingRowsAndGivesACommandThatWorks(@TempDir Path directory)
      throws Exception {
    String secret = "it's$secret";
    List<String> command =
        List.of(
            "serve",
            "--data-dir=" + directory,
            "--auth-tokens=" + secret,
            "--ingest-port=0",
            "--grpc-port=0",
            "--metrics-port=0",
            "--query-port=" + TestSocketUtils.findAvailableTcpPort());
    try (Tab tab = chromium.newTab()) {
      try (TestServer first = TestServer.start(command)) {
        tab.page.navigate(first.queryUrl());
        tab.field("Token").fill(secret);
        tab.keys("Enter");
        tab.expect(".welcome")
            .containsText(
                "--endpoint %s --query-endpoint %s".formatted(first.ingestUrl(), first.queryUrl()));
      }
      tab.expect(".welcome .notice").isVisible();
      try (TestServer second = TestServer.start(command)) {
        new Api(second, secret).bulk("/orders/_bulk", List.of(Map.of("message", "waits")));
        tab.expect(".welcome .notice").containsText("1 row for orders arrived");

        String curl = tab.find("pre:has-text('curl')").textContent();
        assertThat(new ProcessBuilder("sh", "-c", curl + " --fail --silent").start().waitFor())
            .isZero();
        tab.expectMessages("hello");
        tab.page.navigate("about:blank");
      }
      tab.accountFor(401);
      tab.accountForAnOutage();
    }
  }

  private static List<String> download(Tab tab) throws IOException {
    return Files.readAllLines(tab.page.waitForDownload(() -> tab.press("CSV")).path());
  }

  private Tab open(String state) {
    Tab tab = chromium.newTab();
    tab.page.navigate(server.queryUrl() + "/#" + state);
    return tab;
  }
}
