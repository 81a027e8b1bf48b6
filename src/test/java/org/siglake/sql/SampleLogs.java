package org.siglake.sql;

import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Two small indexes of seeded rows, with every field type, nulls, and text in several scripts. */
final class SampleLogs {
  static final int ROWS = 600;

  static final String LOGS_CONFIG =
      """
      {"index_id": "logs", "doc_mapping": {
        "timestamp_field": "timestamp",
        "field_mappings": [
          {"name": "timestamp", "type": "datetime", "required": true},
          {"name": "id", "type": "long"},
          {"name": "level", "type": "text", "tokenizer": "raw"},
          {"name": "service", "type": "text", "tokenizer": "raw"},
          {"name": "message", "type": "text"},
          {"name": "status", "type": "long"},
          {"name": "latency", "type": "double"},
          {"name": "ok", "type": "bool"},
          {"name": "payload", "type": "bytes"},
          {"name": "user", "type": "text", "tokenizer": "raw"},
          {"name": "method", "type": "text", "tokenizer": "raw"},
          {"name": "value", "type": "long"}],
        "default_search_fields": ["message"]}}
      """;

  static final String SERVICES_CONFIG =
      """
      {"index_id": "services", "doc_mapping": {
        "mode": "lenient",
        "timestamp_field": "since",
        "field_mappings": [
          {"name": "since", "type": "datetime", "required": true},
          {"name": "service", "type": "text", "tokenizer": "raw"},
          {"name": "team", "type": "text", "tokenizer": "raw"},
          {"name": "tier", "type": "long"}]}}
      """;

  static final List<String> SERVICES =
      List.of(
          "{\"since\":\"2026-01-01T00:00:00Z\",\"service\":\"cart\",\"team\":\"shop\",\"tier\":1}",
          "{\"since\":\"2026-01-02T00:00:00Z\",\"service\":\"checkout\",\"team\":\"shop\",\"tier\":1}",
          "{\"since\":\"2026-01-03T00:00:00Z\",\"service\":\"auth\",\"team\":\"core\",\"tier\":2}",
          "{\"since\":\"2026-01-04T00:00:00Z\",\"service\":\"idle\",\"tier\":3}");

  private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");
  private static final List<String> MESSAGES =
      List.of(
          "disk 100% full",
          "DISK FULL",
          "took 35 ms",
          "connection timeout to 10.0.0.1",
          "ÉCHEC de connexion",
          "订单4711支付失败retry",
          "it's \"fine\"");

  private SampleLogs() {}

  /** One row every six minutes from the first of March, so that ids and times rise together. */
  static List<String> logs() {
    Random random = new Random(7);
    return IntStream.range(0, ROWS).mapToObj(id -> log(id, random)).toList();
  }

  private static String log(int id, Random random) {
    ObjectNode row = JsonMapper.shared().createObjectNode();
    row.put(
        "timestamp",
        START.plusSeconds(id * 360L).plusNanos(random.nextInt(1_000_000) * 1000L).toString());
    row.put("id", id);
    row.put("level", pick(random, "info", "info", "warn", "error", null));
    row.put("service", pick(random, "cart", "checkout", "auth", "search", "mail"));
    row.put("message", MESSAGES.get(random.nextInt(MESSAGES.size())));
    row.put("status", pick(random, 200, 200, 200, 200, 301, 404, 500, 503, null));
    row.put("latency", random.nextInt(10) == 0 ? null : Double.valueOf(random.nextInt(4000) / 8.0));
    row.put("ok", pick(random, true, true, false, null));
    row.put("payload", pick(random, "AP8=", "aGVsbG8=", null));
    row.put("user", "user-" + random.nextInt(40));
    row.put("method", pick(random, "GET", "POST"));
    row.put("value", random.nextInt(100));
    row.put("region", pick(random, "eu", "us", null));
    row.put("http.bytes", random.nextInt(1000));
    row.putObject("k8s").put("pod", "pod-" + random.nextInt(3));
    return row.removeNulls().toString();
  }

  @SafeVarargs
  private static <T> T pick(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
