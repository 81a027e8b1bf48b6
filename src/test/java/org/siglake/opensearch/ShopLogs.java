package org.siglake.opensearch;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.siglake.testing.TestServer;

/** Seeded documents of a web shop, shaped as Filebeat sends them. Each has its number in "n". */
final class ShopLogs {
  private static final List<String> MESSAGES =
      List.of(
          "Connection refused by upstream server",
          "connection reset by peer, retrying",
          "Connected to the replica",
          "refused a connection from a banned client",
          "Disk full on volume data",
          "full scan of the disk took 12 seconds",
          "NullPointerException in basket handler",
          "SocketTimeoutException while calling the mailer",
          "no exception today",
          "request timeout after 30 seconds",
          "Payment declined: card expired",
          "payment accepted for order 4711",
          "pool exhausted (size 20)",
          "GET /api/v1/orders finished",
          "read-only mode is on",
          "only a read remains",
          "Échec du paiement pour Zoë",
          "Ошибка оплаты заказа",
          "भुगतान विफल रहा",
          "订单支付失败",
          "การชำระเงินล้มเหลว",
          "caught java.io.IOException in pam_unix",
          "\033[31mALERT\033[0m fan stopped",
          "cafe\u0301 menu saved",
          "café opened");

  private static final Instant FIRST_DAY = Instant.parse("2025-03-13T00:00:00Z");

  /** Far from each bound that a search gives from now. */
  private static final List<Integer> MINUTES_AGO = List.of(1, 40, 300, 3 * 24 * 60);

  private final Random random = new Random(15);
  private final Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);

  private ShopLogs() {}

  static List<String> documents(int count) {
    ShopLogs logs = new ShopLogs();
    List<String> documents = new ArrayList<>();
    for (int n = 0; n < count; n++) {
      documents.add(TestServer.JSON.writeValueAsString(logs.document(n)));
    }
    return documents;
  }

  private Map<String, Object> document(int n) {
    Map<String, Object> row = new LinkedHashMap<>();
    row.put("@timestamp", time().toString());
    row.put("n", n);
    row.put("message", MESSAGES.get(n % MESSAGES.size()));
    row.put("log", Map.of("level", pick("info", "info", "debug", "warn", "error", "ERROR")));
    row.put("service", Map.of("name", pick("payments", "basket", "mailer", "search-api")));
    // Shippers write a name with dots either way.
    Object host = pick("web-1", "web-2", "web-10", "db-1.example.com");
    row.putAll(n % 2 == 0 ? Map.of("host.name", host) : Map.of("host", Map.of("name", host)));
    row.put("tags", pick(List.of(), List.of("prod"), List.of("prod", "canary"), "staging"));
    if (random.nextInt(3) > 0) {
      addRequest(row);
    }
    if (random.nextInt(3) == 0) {
      row.put("user", Map.of("name", pick("ann", "bob", "o'neil"), "admin", random.nextBoolean()));
      row.put("items", List.of(item(), item()).subList(random.nextInt(2), 2));
    }
    if (random.nextInt(4) == 0) {
      row.put("error", Map.of("message", pick("Bad gateway", "gateway timeout", "out of memory")));
      row.put("file", Map.of("path", pick("C:\\logs\\app.log", "/var/log/app (old).log")));
    }
    row.put("trace", Map.of("id", "%032x".formatted(0xabc000 + n / 3)));
    row.put(
        "kubernetes",
        Map.of("labels", Map.of("app.kubernetes.io/name", pick("cart", "till", "front"))));
    row.put("coupon", pick(null, null, "SPRING", "50%+1"));
    if (n < 10) {
      row.put("retries", Collections.singletonList(n < 5 ? null : n));
    }
    return row;
  }

  private void addRequest(Map<String, Object> row) {
    row.put(
        "http",
        Map.of(
            "request", Map.of("method", pick("GET", "GET", "POST", "DELETE")),
            "response", Map.of("status_code", pick(200, 200, 201, 302, 404, 500, 502, 599))));
    row.put("url", Map.of("path", pick("/api/v1/orders", "/api/v2/orders", "/api/v1/cart", "/")));
    row.put(
        "client",
        Map.of("ip", pick("10.0.0.7", "10.0.1.7", "10.1.200.3", "192.168.4.20", "2001:db8::5")));
    row.put("duration_ms", pick(0.25, 5, 12.5, 99.9, 100, 2500));
    row.put("clock_skew", pick(-20, -5, 0, 5));
    row.put("upstream_status", pick(200, List.of(502, 200), List.of(504, 504), List.of()));
  }

  private Map<String, Object> item() {
    return Map.of("sku", pick("tea", "mug", "pot"), "quantity", 1 + random.nextInt(5));
  }

  private Instant time() {
    return random.nextInt(4) == 0
        ? now.minus(Duration.ofMinutes(MINUTES_AGO.get(random.nextInt(MINUTES_AGO.size()))))
        : FIRST_DAY.plus(Duration.ofHours(3L * random.nextInt(24))).minusMillis(random.nextInt(2));
  }

  private Object pick(Object... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
