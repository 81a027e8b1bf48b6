package org.siglake.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.testing.Api;
import org.siglake.testing.Services;
import org.siglake.testing.TestServer;
import org.springframework.test.util.TestSocketUtils;
import tools.jackson.databind.JsonNode;

/** Two query servers on Postgres send to a real Alertmanager, which tells a webhook. */
@Tag("services")
class AlertmanagerTest {
  private static final String RULE = "alert-rules/doors";
  private static final Map<String, Object> DEFINITION =
      Map.of(
          "sql",
          "SELECT 'front' AS door, count(*) FILTER (WHERE raw = 'opened') - count(*) FILTER (WHERE raw = 'closed') AS open FROM events",
          "threshold",
          0,
          "every",
          "1s",
          "for",
          "2s");

  @Test
  void seesAnAlertFireAndResolveOnceThroughARestartOfBothReplicas(@TempDir Path directory)
      throws Exception {
    try (Webhook viaAlertmanager = new Webhook();
        Webhook direct = new Webhook()) {
      int port = TestSocketUtils.findAvailableTcpPort();
      Process alertmanager = startAlertmanager(directory, port, viaAlertmanager);
      Services services = new Services();
      String[] flags =
          services.flags(
              "--alertmanager-url=http://127.0.0.1:" + port + "/",
              "--alert-webhook-url=" + direct.url(),
              "--audit-flush-secs=1");
      Path data = directory.resolve("data");
      try {
        JsonNode fired;
        try (TestServer first = TestServer.start(data, flags);
            TestServer second = TestServer.startRole("query-server", data, flags)) {
          new Api(second, "any").put(RULE, DEFINITION);
          first.bulk("events", List.of("{\"message\": \"opened\"}"));
          fired = viaAlertmanager.expect("doors", "firing").get(0);
          awaitEvaluations(first);
        }
        try (TestServer first = TestServer.start(data, flags);
            TestServer second = TestServer.startRole("query-server", data, flags)) {
          awaitEvaluations(second);
          assertThat(
                  TestServer.expect(
                      200, TestServer.get("http://127.0.0.1:" + port + "/api/v2/alerts")))
              .hasSize(1);
          first.bulk("events", List.of("{\"message\": \"closed\"}"));

          JsonNode resolved = viaAlertmanager.expect("doors", "firing", "resolved").get(1);
          awaitEvaluations(second);
          assertThat(resolved.get("startsAt")).isEqualTo(fired.get("startsAt"));
          assertThat(resolved.get("labels"))
              .isEqualTo(
                  TestServer.JSON.valueToTree(
                      Map.of(
                          "alertname",
                          "doors",
                          "rule_id",
                          "doors",
                          "tenant",
                          "default",
                          "door",
                          "front")));
          viaAlertmanager.expect("doors", "firing", "resolved");
          direct.expect("doors", "firing", "resolved");
          assertEachSecondHadOneEvaluation(second);
        }
      } finally {
        alertmanager.destroy();
        alertmanager.waitFor();
      }
    }
  }

  private static void awaitEvaluations(TestServer server) {
    Set<JsonNode> times = new HashSet<>();
    await()
        .atMost(Duration.ofSeconds(60))
        .until(
            () ->
                times.add(new Api(server, "any").get(RULE).at("/status/evaluated_at"))
                    && times.size() > 4);
  }

  /** Two replicas that each ran the rule would have twice as many rows in the audit as seconds. */
  private static void assertEachSecondHadOneEvaluation(TestServer server) {
    JsonNode audit =
        server
            .sql(
                "SELECT count(*) AS n, count(DISTINCT date_trunc('second', timestamp)) AS seconds FROM query_audit WHERE endpoint = '/api/v1/"
                    + RULE
                    + "'")
            .at("/rows/0");
    assertThat(audit.get("n").asDouble()).isBetween(8.0, 1.5 * audit.get("seconds").asDouble());
  }

  private static Process startAlertmanager(Path directory, int port, Webhook webhook)
      throws IOException {
    Path config =
        Files.writeString(
            directory.resolve("alertmanager.yml"),
            """
        route: {receiver: test, group_wait: 0s, group_interval: 1s, repeat_interval: 1h}
        receivers: [{name: test, webhook_configs: [{url: "%s", send_resolved: true}]}]
        """
                .formatted(webhook.url()));
    return new ProcessBuilder(
            "prometheus-alertmanager",
            "--config.file=" + config,
            "--storage.path=" + directory.resolve("alertmanager"),
            "--web.listen-address=127.0.0.1:" + port,
            "--cluster.listen-address=")
        .redirectErrorStream(true)
        .redirectOutput(directory.resolve("alertmanager.log").toFile())
        .start();
  }
}
