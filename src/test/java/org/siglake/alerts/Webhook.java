package org.siglake.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;

/** Takes what Siglake or an Alertmanager posts to a webhook. */
final class Webhook implements AutoCloseable {
  volatile int status = 200;
  volatile String authorization;

  private final List<JsonNode> alerts = new CopyOnWriteArrayList<>();
  private final HttpServer http;

  Webhook() throws IOException {
    http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    http.createContext(
        "/",
        exchange -> {
          int answer = status;
          JsonNode message = TestServer.JSON.readTree(exchange.getRequestBody());
          authorization = exchange.getRequestHeaders().getFirst("Authorization");
          if (answer == 200) {
            message.get("alerts").forEach(alerts::add);
          }
          exchange.sendResponseHeaders(answer, -1);
          exchange.close();
        });
    http.start();
  }

  String url() {
    return "http://127.0.0.1:" + http.getAddress().getPort() + "/hook";
  }

  List<JsonNode> of(String rule) {
    return alerts.stream()
        .filter(alert -> alert.at("/labels/rule_id").asString().equals(rule))
        .toList();
  }

  /** Waits until a rule's alerts have had just these states. */
  List<JsonNode> expect(String rule, String... states) {
    await()
        .atMost(Duration.ofSeconds(60))
        .untilAsserted(
            () ->
                assertThat(of(rule))
                    .extracting(alert -> alert.get("status").asString())
                    .containsExactly(states));
    return of(rule);
  }

  @Override
  public void close() {
    http.stop(0);
  }
}
