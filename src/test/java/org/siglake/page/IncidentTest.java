package org.siglake.page;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.options.BoundingBox;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Clock;
import java.util.Locale;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.siglake.client.DemoSender;
import org.siglake.client.Endpoint;
import org.siglake.testing.ServerTest;
import org.siglake.testing.TestServer;
import org.springframework.beans.factory.annotation.Autowired;

/** Follows the demo's incident in a browser, from "errors are up" to the line that explains it. */
@Tag("services")
@ServerTest
class IncidentTest {
  private static final String ERRORS = "detected_level = 'error'";

  @Autowired private TestServer server;
  private static Chromium chromium;

  @BeforeAll
  static void start(@Autowired TestServer server) {
    Endpoint ingest =
        new Endpoint(server.ingestUrl(), "", null, new PrintWriter(new StringWriter()));
    new DemoSender(ingest, Clock.systemUTC()).catchUp();
    chromium = new Chromium();
  }

  @AfterAll
  static void stop() {
    chromium.close();
  }

  @Test
  void leadsFromTheErrorsToTheReleaseThatCausedThem() {
    try (Tab tab = chromium.newTab()) {
      tab.page.navigate(server.queryUrl());
      tab.expect(".table-picker > button").hasText("events");
      tab.expect("[title='Time range']").hasText("Last hour");
      tab.find(".key.error").click();
      tab.expect(".chip").hasText("detected_level =error");
      tab.expect(".row:not(.error)").hasCount(0);

      dragOverHistogram(tab, 0.38, 0.6);
      tab.expect("[title='Time range']").containsText("–");
      String[] range = tab.page.url().replaceFirst(".*range=([^&]*).*", "$1").split("/");
      String zoomed =
          "SELECT count(*) FROM events WHERE timestamp >= '%s' AND timestamp < '%s' AND %s"
              .formatted(range[0], range[1], ERRORS);
      assertThat(server.number(zoomed)).isGreaterThan(500);
      tab.expect(".totals strong").hasText(grouped(server.number(zoomed)) + " rows");
      tab.expect(".facet[data-field=source] .top-value:has-text('payments') .amount")
          .hasText(grouped(server.number(zoomed + " AND source = 'payments'")));

      tab.search("connection avail* -declined");
      tab.expect(".facet[data-field=host] .top-value").hasCount(2);
      tab.expect(".row:first-child mark").hasText(new String[] {"Connection", "available"});
      tab.openRow("Connection");
      tab.expect(Tab.value("attributes.service.version")).hasText("2.14.0");

      tab.press("Trace");
      tab.expect(".span.error .label")
          .hasText(new String[] {"POST /checkout", "PlaceOrder", "Charge", "pool.acquire"});
      tab.expect(".row .cell").hasText(new String[] {"payments", "checkout", "gateway"});
      tab.press("Back to the search");
      tab.expect(".row[open]").hasCount(1);

      tab.find(".row:last-child summary").click();
      tab.find(".row:last-child a:has-text('Lines around it')").click();
      tab.expect(".row.anchor").containsText("Connection is not available");
      tab.expect(".row:has-text('Deploying payments 2.14.0') + .row")
          .containsText("db.pool.max changed from 20 to 2");

      tab.page.reload();
      tab.expect(".row.anchor").isInViewport();
      tab.press("Back to the search");
      tab.expect(".search-box > input").hasValue("connection avail* -declined");
      tab.expect(".facet[data-field=host] .top-value").hasCount(2);
    }
  }

  @Test
  void selectingTheSpikeNamesTheReleaseAndTheLineThatExplainsIt() {
    try (Tab tab = chromium.newTab()) {
      tab.page.navigate(server.queryUrl());
      tab.expect(".key.error").isVisible();

      dragOverHistogram(tab, 0.42, 0.66);

      tab.expect(".spike .finding").hasCount(3);
      tab.expect(".spike .trait:has-text('service.version = 2.14.0')").isVisible();
      tab.press("See more");
      tab.expect(".finding:has-text('service.version = 2.14.0')")
          .containsText("db.pool.max changed from 20 to 2");
      tab.find(".trait a:has-text('Connection is not available')").click();
      tab.expect(".chip")
          .containsText("pattern =Connection is not available, request timed out after <_> (pool");
      tab.expect(".facet[data-field=host] .top-value").hasCount(2);
    }
  }

  @Test
  void traceOfASpanHasTheLogsOfTheOtherTables() {
    try (Tab tab = chromium.newTab()) {
      tab.page.navigate(
          server.queryUrl()
              + "/#table=siglake-traces-default&range=1h&is.name=pool.acquire&is.status_code=error");
      tab.find(".row:first-child summary").click();
      tab.press("Trace");

      tab.expect(".row .cell").hasText(new String[] {"payments", "checkout", "gateway"});
    }
  }

  @Test
  void answersSqlWithCompletionAChartItsCostAndThePlaceOfAnError() {
    try (Tab tab = chromium.newTab()) {
      tab.page.navigate(server.queryUrl() + "/#view=sql");
      tab.expect(".CodeMirror").containsText("FROM events");
      tab.press("Run");
      tab.expect(".result-chart canvas").isVisible();
      tab.expect(".result-chart .key").hasCount(5);
      tab.press("Estimate");
      tab.expect(".status").containsText("A small query: up to");

      tab.write("SELECT service, count(*) AS n\nFROM ");
      tab.complete("sig", "siglake-traces-default");
      tab.complete(" WHERE status_c", "status_code");
      tab.page.keyboard().insertText(" = 'error' GROUP BY 1 ORDER BY 1");
      tab.keys("Control+Enter");
      tab.expect(".bars .label").hasText(new String[] {"checkout", "gateway", "payments"});
      tab.expect(".status").containsText("3 rows in");

      tab.write("SELECT host,\n  sorce FROM events");
      tab.press("Run");
      tab.expect(".sql-error").hasText("sorce");
      tab.expect("[role=alert]").containsText("Did you mean \"source\"?");
      tab.accountFor(400);
    }
  }

  @Test
  void worksByKeyboardAndOnANarrowScreenInTheDark() {
    try (Tab tab = chromium.newTab()) {
      tab.page.setViewportSize(360, 740);
      tab.page.navigate(server.queryUrl());
      tab.expect(".key.error").isVisible();
      assertThat(tab.find(".view").evaluate("view => view.scrollWidth")).isEqualTo(360);
      tab.press("Switch between light and dark");
      tab.expect("body").hasCSS("background-color", "rgb(18, 22, 28)");

      tab.keys("/");
      tab.page.keyboard().type("deploying");
      tab.keys("Enter");
      tab.expect(".row").hasCount(2);
      tab.keys("ArrowDown", "j", "Enter");
      tab.expect(".row:last-child[open]").isVisible();
      tab.expect(Tab.value("source")).hasText("payments");
      tab.keys("Tab", "Enter");
      tab.expect(".row.anchor summary").isFocused();
    }
  }

  private static void dragOverHistogram(Tab tab, double from, double to) {
    BoundingBox plot = tab.find(".histogram .u-over").boundingBox();
    tab.page.mouse().move(plot.x + plot.width * from, plot.y + 20);
    tab.page.mouse().down();
    tab.page.mouse().move(plot.x + plot.width * to, plot.y + 20);
    tab.page.mouse().up();
  }

  private static String grouped(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }
}
