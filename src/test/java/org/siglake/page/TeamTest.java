package org.siglake.page;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.siglake.testing.Api;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;
import tools.jackson.databind.JsonNode;

/** Patterns, what a team keeps, and the actions of the Indexes tab. */
@Tag("services")
@ServerTest
class TeamTest {
  @Autowired private TestServer server;

  private static Api api;
  private static Chromium chromium;

  @BeforeAll
  static void start(@Autowired TestServer server) {
    api = new Api(server, "any");
    Instant now = Instant.now();
    api.bulk(
        "/events/_bulk?commit=force",
        IntStream.range(0, 90)
            .mapToObj(
                n ->
                    Map.of(
                        "message",
                        n % 3 == 0 ? "lost <b> order (" + n + ")" : "paid " + n,
                        "level",
                        n % 3 == 0 ? "error" : "info",
                        "service",
                        "cart",
                        "@timestamp",
                        now.minusSeconds(60L * n + 90).toString()))
            .toList());
    api.bulk(
        "/events/_bulk?commit=force",
        List.of(
            Map.of(
                "message",
                "paid 1",
                "level",
                "warn",
                "service",
                "cart",
                "@timestamp",
                now.minus(Duration.ofDays(2)).toString())));
    chromium = new Chromium();
  }

  @AfterAll
  static void stop() {
    chromium.close();
  }

  @Test
  void patternsHaveCountsAndFilterOnAndOut() {
    try (Tab tab = open("table=events&range=6h&is.source=cart")) {
      tab.press("Patterns");
      tab.expect(".pattern .trait").hasText(new String[] {"paid <_>", "lost <_> order (<_>)"});
      tab.expect(".pattern .amount:first-child").hasText(new String[] {"60", "30"});
      tab.expect(".pattern .trend").hasCount(2);

      tab.find(".pattern:not(.error) [title='Without these rows']").click();
      tab.expect(".pattern .trait").hasText(new String[] {"lost <_> order (<_>)"});
      tab.expect(".totals strong").hasText("30 rows");
      tab.page.goBack();
      tab.press("paid <_>");

      tab.expect(".row").hasCount(60);
      tab.expect(".chip-value").hasText(new String[] {"cart", "paid <_>"});
      tab.page.navigate(tab.page.url().replace("range=6h", "range=7d"));
      tab.expect("[title='Time range']").hasText("Last 7 days");
      tab.expect(".histogram .hint").containsText("2 h a bar");
      tab.expect(".totals strong").hasText("60 rows");
    }
  }

  @Test
  void pinnedSearchAndQueryShareTheDashboardsRange() {
    try (Tab tab = open("table=events&range=6h&text=lost")) {
      tab.expect(".row").hasCount(30);
      save(tab, "Lost <i>orders");
      tab.press("SQL");
      tab.write("SELECT count(*) AS n FROM events");
      save(tab, "Total");
      tab.press("Dashboard");
      tab.expect(".panel h2").hasText(new String[] {"Lost <i>orders", "Total"});
      tab.expect(".panel .totals strong").hasText("30 rows");
      tab.expect(".panel .answer td").hasText("90");

      tab.find("[title='Time range']").click();
      tab.press("Last 5 minutes");
      tab.expect(".panel .totals strong").hasText(Pattern.compile("^[12] rows?$"));
      tab.expect(".panel .answer td").hasText(Pattern.compile("^[1-4]$"));

      JsonNode total =
          api.get("saved-searches")
              .valueStream()
              .filter(saved -> saved.has("sql"))
              .findAny()
              .orElseThrow();
      api.put("saved-searches/" + total.get("id").asString(), total);
      tab.press("Unpin Total");
      tab.expect("[role=alert]").containsText("is not as you last saw it");
      tab.accountFor(412);
      tab.press("Refresh");
      tab.expect("[role=alert]").hasCount(0);
      tab.press("Delete Total");
      tab.press("Delete");
      tab.expect(".panel").hasCount(1);
      tab.find(".saved a").click();
      tab.expect(".search-box > input").hasValue("lost");
      tab.expect(".search .row").hasCount(30);
    }
  }

  @Test
  void ruleIsMadeOfTheSearchPreviewedAndFollowedInItsHistory() {
    try (Tab tab = open("table=events&range=6h&text=lost")) {
      tab.expect(".row").hasCount(30);
      tab.press("Alert");
      assertThat(tab.field("Query").inputValue()).isEqualTo("lost");
      tab.field("Name").fill("lost-orders");
      tab.field("In the last").fill("1h");
      tab.field("Threshold").fill("> 500");
      tab.press("Preview");
      tab.expect(".preview h2").containsText("would not have fired");
      tab.field("Threshold").fill("soon");
      tab.press("Save the rule");
      tab.expect("[role=alert]").containsText("\"threshold\" is soon");
      tab.accountFor(400);
      tab.field("Threshold").fill("> 10");
      tab.field("Labels").fill("team=shop\nseverity = page");
      tab.press("Preview");
      tab.expect(".preview h2").containsText("would have fired 1 time.");

      tab.press("Save the rule");

      tab.expect(".listing .badge").hasText("1 firing");
      tab.press("lost-orders");
      tab.expect(".history .card:last-child td code").hasText("severity=page team=shop");
      tab.press("Delete");
      tab.find("dialog .primary").click();
      tab.expect(".sheet").containsText("There are no rules yet");
    }
  }

  @Test
  void ruleKeepsTheFiltersOfItsSearch() {
    try (Tab tab = open("table=events&range=6h&text=lost&not.source=cart")) {
      tab.press("Alert");

      assertThat(tab.field("Query").inputValue())
          .contains("count(*)", "search('lost')", "\"source\" IS DISTINCT FROM 'cart'");
      tab.press("Preview");
      tab.expect(".preview h2").containsText("would not have fired");
    }
  }

  @Test
  void indexesTabRefreshesCreatesSetsARetentionAndMeasures() {
    try (Tab tab = open("view=indexes")) {
      tab.expect("[data-index=events]").isVisible();
      api.bulk(
          "/orders/_bulk",
          List.of(
              Map.of(
                  "message",
                  "old",
                  "@timestamp",
                  Instant.now().minus(Duration.ofDays(3)).toString())));

      tab.press("Create orders");
      tab.expect("[data-index=orders] [data-label=Rows]").hasText("1");
      tab.press("Set the retention of orders");
      tab.field("Days to keep").fill("2");
      tab.expect("dialog [role=status]").containsText("1 row");
      tab.field("Days to keep").fill("7");
      tab.press("Set");
      tab.expect("[data-index=orders] [data-label=Retention]").hasText("7 d");
      assertThat(api.get("indexes/orders").at("/retention/period_secs").asInt())
          .isEqualTo(7 * 86_400);
      tab.press("Measure");
      tab.expect(".disk-use tr:has(td:text-is('events'))").containsText("rows");
    }
  }

  private static void save(Tab tab, String name) {
    tab.press("Save");
    tab.field("Name").fill(name);
    tab.find("dialog [type=checkbox]").check();
    tab.find("dialog .primary").click();
    tab.expect("dialog").hasCount(0);
  }

  private Tab open(String state) {
    Tab tab = chromium.newTab();
    tab.page.navigate(server.queryUrl() + "/#" + state);
    return tab;
  }
}
