package org.siglake.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.saved.ItemKey;
import org.siglake.storage.database.Statements;
import org.siglake.table.Tables;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.Api;
import org.siglake.testing.ManualServer;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** Rules on a real server, whose alerts go to a webhook. Each test has rules of its own. */
class AlertRulesTest {
  private static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");

  private static Webhook webhook;
  private static TestServer server;
  private static Api api;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    webhook = new Webhook();
    Path tokens =
        Files.writeString(
            directory.resolve("tokens.json"),
            """
        [{"token": "owner", "subject": "owner", "tenant": "shop"},
         {"token": "reader", "subject": "reader", "tenant": "shop", "scopes": ["siglake:query"]},
         {"token": "limited", "subject": "limited", "tenant": "shop", "indexes": ["web"]}]""");
    server =
        TestServer.start(
            directory.resolve("data"),
            "--auth-tokens-file=" + tokens,
            "--auto-create-indexes",
            "--alert-webhook-url=" + webhook.url().replace("//", "//user:p%40ss@"));
    api = new Api(server, "owner");
    api.bulk(
        "/past/_bulk",
        IntStream.range(0, 30)
            .mapToObj(
                n ->
                    Map.of(
                        "message",
                        "disk full",
                        "service",
                        "db",
                        "@timestamp",
                        NOON.plusSeconds(600 + 10L * n + 5).toString()))
            .toList());
  }

  @AfterAll
  static void stop() {
    server.close();
    webhook.close();
  }

  @Test
  void eachRowOfSqlIsAnAlertThatFiresAndResolvesOnce() {
    report("disks", "a", 95);
    report("disks", "b", 10);
    api.put(
        "alert-rules/disks",
        Map.of(
            "sql",
            "SELECT message AS \"disk name\", 'evil' AS tenant, max(timestamp) AS seen, sum(CAST(field('used') AS BIGINT)) AS used FROM disks GROUP BY 1",
            "every",
            "1s",
            "threshold",
            90,
            "labels",
            Map.of("severity", "page"),
            "annotations",
            Map.of("summary", "{{ $labels.disk_name }} is at {{$value}}")));

    JsonNode alert = webhook.expect("disks", "firing").get(0);
    assertThat(alert.get("labels"))
        .isEqualTo(
            TestServer.JSON.valueToTree(
                Map.of(
                    "alertname",
                    "disks",
                    "rule_id",
                    "disks",
                    "tenant",
                    "shop",
                    "exported_tenant",
                    "evil",
                    "disk_name",
                    "a",
                    "severity",
                    "page")));
    assertThat(alert.at("/annotations/summary").asString()).isEqualTo("a is at 95");
    assertThat(webhook.authorization)
        .isEqualTo("Basic " + Base64.getEncoder().encodeToString("user:p@ss".getBytes(UTF_8)));
    report("disks", "a", -50);

    assertThat(webhook.expect("disks", "firing", "resolved").get(1).get("startsAt"))
        .isEqualTo(alert.get("startsAt"));
    assertThat(api.get("alert-rules/disks/history").findValuesAsString("status"))
        .containsExactly("resolved", "firing");
    assertThat(api.get("changes?target=disks").findValuesAsString("action"))
        .containsExactly("PUT /api/v1/alert-rules/disks");
  }

  @Test
  void searchAndLogQlCountRecentRowsAndADeletedRuleResolves() {
    api.bulk("/events/_bulk", List.of(Map.of("message", "payment refused", "service", "cart")));
    api.put(
        "alert-rules/search", Map.of("search", "refused", "by", List.of("service"), "every", "1s"));
    api.put(
        "alert-rules/logql",
        Map.of(
            "logql",
            "sum by (service_name) (count_over_time({service_name=\"cart\"} |= \"refused\" [5m]))",
            "every",
            "1s"));
    api.put(
        "alert-rules/silence", Map.of("search", "heartbeat", "threshold", "< 1", "every", "1s"));

    assertThat(webhook.expect("search", "firing").get(0).at("/labels/service").asString())
        .isEqualTo("cart");
    assertThat(webhook.expect("logql", "firing").get(0).at("/labels/service_name").asString())
        .isEqualTo("cart");
    assertThat(webhook.expect("silence", "firing").get(0).at("/annotations/value").asString())
        .isEqualTo("0");
    for (String rule : List.of("search", "logql", "silence")) {
      api.send("DELETE", "alert-rules/" + rule, "");
      webhook.expect(rule, "firing", "resolved");
    }
    await()
        .until(
            () ->
                server.bean(StateStore.class).heads().stream()
                    .noneMatch(head -> head.last().rule().id().equals("silence")));
  }

  @Test
  void ruleThatCannotRunRaisesAnAlertAndKeepsItsOthersWhileTheirRowsExist() {
    report("sums", "1", 1);
    api.put(
        "alert-rules/failing",
        Map.of(
            "sql",
            "SELECT sum(CAST(message AS BIGINT)) FROM sums HAVING count(*) > 0",
            "every",
            "1s"));
    webhook.expect("failing", "firing");

    report("sums", "no number", 1);

    JsonNode failure = webhook.expect("failing", "firing", "firing").get(1);
    assertThat(failure.at("/labels/alertname").asString()).isEqualTo("SiglakeRuleFailed");
    assertThat(failure.at("/annotations/error").asString()).contains("no number");
    api.send("DELETE", "indexes/sums", "");
    assertThat(
            webhook
                .expect("failing", "firing", "firing", "resolved")
                .get(2)
                .at("/labels/alertname")
                .asString())
        .isEqualTo("failing");
    api.send("POST", "indexes", Map.of("index_id", "sums"));
    assertThat(
            webhook
                .expect("failing", "firing", "firing", "resolved", "resolved")
                .get(3)
                .get("labels"))
        .isEqualTo(failure.get("labels"));
  }

  @Test
  void thresholdNeverTestsAColumnByGuess() {
    String sql = "SELECT %s, count(*) AS %s FROM (VALUES (200), (503), (503)) t(status) GROUP BY 1";
    Function<String, Object> rule = query -> Map.of("sql", query, "every", "24h", "threshold", 1);

    assertThat(
            api.refusal(
                400, "POST", "alert-rules/new/preview", rule.apply(sql.formatted("status", "n"))))
        .contains("the answer has [status, n]");
    assertThat(
            api.post("alert-rules/new/preview", rule.apply(sql.formatted("status", "\"value\"")))
                .at("/events/0/value")
                .asInt())
        .isEqualTo(2);
    assertThat(
            api.post(
                    "alert-rules/new/preview",
                    rule.apply(sql.formatted("status > 500 AS bad", "n")))
                .at("/events/0/labels/bad")
                .asString())
        .isEqualTo("true");
  }

  @Test
  void mistypedFieldIsAWarning() {
    api.put("alert-rules/typo", Map.of("search", "servce:db", "index", "past", "every", "1s"));

    await()
        .untilAsserted(
            () ->
                assertThat(api.get("alert-rules/typo").at("/status/warnings").toString())
                    .contains("servce"));
  }

  @Test
  void ruleThatAnAdminTunesStaysWithItsAuthorAndGoesOnFiring() {
    Api limited = new Api(server, "limited");
    limited.put("alert-rules/tuned", Map.of("sql", "SELECT 5", "every", "1h", "threshold", 1));
    webhook.expect("tuned", "firing");

    api.put("alert-rules/tuned", Map.of("sql", "SELECT 5", "every", "1h", "threshold", 2));

    await().until(() -> !limited.get("alert-rules/tuned").at("/status/evaluated_at").isNull());
    assertThat(limited.get("alert-rules/tuned/history")).hasSize(1);
  }

  @Test
  void historyForgetsTheValuesOfErasedRows() {
    report("people", "erased-name", 1);
    api.put("alert-rules/erased", Map.of("sql", "SELECT message FROM people", "every", "1s"));
    webhook.expect("erased", "firing");

    api.send("POST", "delete-tasks", Map.of("index_id", "people", "predicate_sql", "true"));

    webhook.expect("erased", "firing", "resolved");
    assertThat(api.get("alert-rules/erased/history")).isEmpty();
    StateStore later =
        new StateStore(
            server.bean(Statements.class),
            server.bean(Tables.class),
            Clock.offset(Clock.systemUTC(), Duration.ofMinutes(11)));
    ItemKey rule = new ItemKey(new TenantId("shop"), "erased");
    assertThat(later.eventsAfter(rule, 0, 10)).hasSize(2);
    later.expireHistory();
    assertThat(later.eventsAfter(rule, 0, 10)).isEmpty();
  }

  @Test
  void ruleRunsWithinItsAuthorsLimit() {
    new Api(server, "limited")
        .put("alert-rules/prying", Map.of("sql", "SELECT message FROM past", "every", "1h"));

    assertThat(webhook.expect("prying", "firing").get(0).at("/annotations/error").asString())
        .contains("Unknown table \"past\"");
  }

  @Test
  void alertsOfAnEarlierWiderQueryStayHiddenFromALimitedReader() {
    report("web", "a", 1);
    api.put("alert-rules/narrowed", Map.of("sql", "SELECT 'classified' AS word", "every", "1h"));
    webhook.expect("narrowed", "firing");
    api.put("alert-rules/narrowed", Map.of("search", "nothing", "index", "web", "every", "1h"));
    Api limited = new Api(server, "limited");

    assertThat(limited.get("alert-rules/narrowed").toString()).doesNotContain("classified");
    webhook.expect("narrowed", "firing", "resolved");
    assertThat(limited.get("alert-rules/narrowed/history")).isEmpty();
  }

  @Test
  void webhookThatWasDownGetsWhatItMissedInOrder() {
    webhook.status = 503;
    try {
      api.put("alert-rules/missed", Map.of("sql", "SELECT 1", "every", "1h"));
      await()
          .untilAsserted(
              () ->
                  assertThat(
                          api.get("alert-rules/missed").at("/status/delivery_error").asString(""))
                      .isEqualTo("The webhook answered 503."));
      api.put(
          "alert-rules/missed", Map.of("sql", "SELECT 1 FROM events WHERE false", "every", "1h"));
      await().until(() -> api.get("alert-rules/missed/history").size() == 2);
    } finally {
      webhook.status = 200;
    }

    webhook.expect("missed", "firing", "resolved");
    assertThat(server.metric("siglake_alerts_failed_deliveries_total")).isPositive();
  }

  @Test
  void readerChangesItsOwnRulesAndNotThoseOfOthers() {
    Map<String, String> quiet = Map.of("sql", "SELECT 1 FROM events WHERE false", "every", "1h");
    Api reader = new Api(server, "reader");
    api.put("alert-rules/of-the-owner", quiet);
    reader.put("alert-rules/of-the-reader", reader.put("alert-rules/of-the-reader", quiet));

    assertThat(reader.refusal(403, "DELETE", "alert-rules/of-the-owner", ""))
        .contains("is that of owner", "siglake:admin");
    reader.refusal(403, "PUT", "alert-rules/of-the-owner", quiet);
    assertThat(api.send("DELETE", "alert-rules/of-the-reader", "").statusCode()).isEqualTo(204);
  }

  /** Six rows a minute from 12:10 to 12:15. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"search\": \"full\", \"index\": \"past\", \"window\": \"2m\"",
        "\"search\": \"full\", \"index\": \"past\", \"window\": \"2m\", \"by\": [\"service\"]",
        "\"sql\": \"SELECT count(*) FROM past WHERE timestamp > now() - INTERVAL '2 minutes'\"",
        "\"logql\": \"sum(count_over_time({service_name=\\\"db\\\"}[2m]))\""
      })
  void previewTellsWhenItWouldHaveFiredInEachLanguage(String query) {
    JsonNode preview =
        api.post(
            "alert-rules/new/preview?start=2026-03-01T12:00:00Z&end=2026-03-01T12:30:00Z",
            "{%s, \"every\": \"1m\", \"for\": \"2m\", \"threshold\": \">= 12\"}".formatted(query));

    assertThat(preview.get("evaluations").asInt()).isEqualTo(31);
    assertThat(preview.get("events"))
        .extracting(event -> event.get("status").asString() + " " + event.get("time").asString())
        .containsExactly("firing 2026-03-01T12:14:00Z", "resolved 2026-03-01T12:16:00Z");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {"sql": "SELECT 1"}                                            | The key "every" is required
      {"sql": "SELECT 1", "search": "a", "every": "1m"}              | exactly one of
      {"sql": "SELECT 1", "every": "500ms"}                          | must be whole seconds from 1s
      {"sql": "SELECT 1", "every": "60000"}                          | must be whole seconds from 1s
      {"sql": "SELECT 1", "every": "1m", "for": "soon"}              | "for" is "soon"
      {"sql": "SELECT 1", "every": "1m", "threshold": "many"}        | "threshold" is many
      {"sql": "SELECT 1", "every": "1m", "labels": {"tenant": "a"}}  | cannot set the label "tenant"
      {"sql": "SELECT 1", "every": "1m", "labels": {"a-b": "a"}}     | "a-b" cannot name a label
      {"sql": "SELECT 1", "every": "1m", "url": "http://localhost"}  | Unknown key url
      {"sql": "SELECT FROM FROM", "every": "1m"}                     | Syntax error
      {"sql": "DELETE FROM past", "every": "1m"}                     | Only reads are allowed
      {"logql": "{a=\\"b\\"}", "every": "1m"}                        | must give numbers
      {"search": "a", "every": "1m", "by": ["b"], "threshold": "<1"} | could never fire
      {"sql": "SELECT 1", "every": "1m", "labels": {"a": "{{ b }}"}} | The only templates are
      {"search": "a", "every": "5m", "window": "1m"}                 | would never be counted
      {"search": "timestamp:>soon", "every": "1m", "index": "past"}  | timestamp
      """)
  void mistakeIsNamedAndNothingIsStored(String rule, String message) {
    assertThat(api.refusal(400, "PUT", "alert-rules/wrong", rule)).contains(message);
    api.refusal(404, "GET", "alert-rules/wrong", "");
  }

  @Test
  void floodOfAlertsIsAFailure() {
    assertThat(
            api.refusal(
                400,
                "POST",
                "alert-rules/new/preview",
                Map.of(
                    "sql",
                    "SELECT CAST(n AS TEXT) AS name FROM generate_series(1, 1001) AS t(n)",
                    "every",
                    "1h")))
        .contains("more than 1000 alerts");
  }

  @Test
  void serverThatLostItsTurnCanChangeNothing(@TempDir Path directory) {
    try (ManualServer manual = ManualServer.start(directory)) {
      StateStore store = manual.bean(StateStore.class);
      StateStore.Turn none = StateStore.Head.ofNew(new ItemKey(TenantId.DEFAULT, "rule")).last();
      StateStore.Turn first = store.takeTurnAfter(none).orElseThrow();

      assertThat(store.takeTurnAfter(none)).isEmpty();
      assertThat(store.takeTurnAfter(first)).isEmpty();
      manual.clock.advance(Duration.ofSeconds(16));
      StateStore.Turn second = store.takeTurnAfter(first).orElseThrow();
      assertThat(store.record(first, RuleState.NEW, List.of())).isFalse();
      assertThat(store.record(second, RuleState.NEW, List.of())).isTrue();
    }
  }

  private static void report(String index, String disk, int used) {
    api.bulk("/" + index + "/_bulk?commit=force", List.of(Map.of("message", disk, "used", used)));
  }
}
