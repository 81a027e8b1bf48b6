package org.siglake.sql;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.siglake.testing.TestServer;

/** Seeded rows with awkward text, and queries that accelerators have a say in. */
final class RandomLogs {
  static final String MAPPING =
      """
      {"timestamp_field": "timestamp", "tag_fields": ["level", "code"], "default_search_fields": ["message"],
       "field_mappings": [{"name": "timestamp", "type": "datetime", "required": true},
        {"name": "n", "type": "long"}, {"name": "message", "type": "text"},
        {"name": "note", "type": "text", "tokenizer": "stem"}, {"name": "code", "type": "long"},
        {"name": "level", "type": "text", "tokenizer": "raw"}, {"name": "id", "type": "text", "tokenizer": "raw"}]}
      """;

  private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");
  private static final int SECONDS = 20 * 3600;
  private static final List<String> WORDS =
      List.of(
          "error",
          "DISK",
          "full",
          "ÉCHEC",
          "İstanbul",
          "ΟΔΟΣ",
          "straße",
          "\033[31mDI\033[0mSK",
          "E\u0301CHEC",
          "ล้มเหลว",
          "支付",
          "失败",
          "connected",
          "connections",
          "dying",
          "a",
          "10.0.0.1",
          "x".repeat(70),
          "y".repeat(200),
          "🙂",
          "tab\tbed",
          "Kelvin");
  private static final List<String> RARE = List.of("zebra", "quokka", "订单4711", "ÑANDÚ", "absent");
  private static final List<String> LEVELS = List.of("info", "warn", "Error", "");

  private final Random random;
  private int rows;

  RandomLogs(long seed) {
    this.random = new Random(seed);
  }

  void reseed(long seed) {
    random.setSeed(seed);
  }

  /** With {@code oddStatus}, some numbers are spelt so that no column of numbers can stand in. */
  List<String> documents(int count, boolean oddStatus) {
    return Stream.generate(() -> document(oddStatus)).limit(count).toList();
  }

  /** Has %s in the place of the table, and a whole order. */
  String query() {
    String where = random.nextInt(8) == 0 ? "" : " WHERE " + condition(2).replace("%", "%%");
    String key =
        pick(
            "level", "code", "attr_get(attributes, 'zone')", "attr_get(attributes, 'http.status')");
    String bucket =
        pick(
            "date_trunc('hour', timestamp)",
            "date_trunc('month', timestamp)",
            "date_bin('97 minutes', timestamp, '2026-03-05T00:00:01Z')",
            "date_bin(INTERVAL '2 days', timestamp)");
    return pick(
        "SELECT count(*) FROM %s" + where,
        "SELECT count(*), min(timestamp), max(timestamp) FROM %s" + where,
        "SELECT "
            + key
            + " AS k, count(*) AS c, count("
            + key
            + ") FROM %s"
            + where
            + " GROUP BY k ORDER BY c, k",
        "SELECT DISTINCT " + key + " AS k FROM %s" + where + " ORDER BY k",
        "SELECT "
            + bucket
            + " AS b, count(*) FROM %s"
            + where
            + " GROUP BY b HAVING count(*) > 1 ORDER BY b",
        "SELECT "
            + bucket
            + " AS b, count(*) FILTER (WHERE "
            + key
            + " IS NULL) FROM %s"
            + where
            + " GROUP BY 1 ORDER BY 1",
        "SELECT sum(n), sum(TRY_CAST(attr_get(attributes, 'http.status') AS INT)) FROM %s" + where,
        "SELECT * FROM %s" + where + " ORDER BY timestamp DESC, n LIMIT 20",
        "SELECT n, timestamp AS t, "
            + key
            + " FROM %s"
            + where
            + " ORDER BY t, n DESC LIMIT 7 OFFSET 5");
  }

  private String document(boolean oddStatus) {
    Map<String, Object> row = new LinkedHashMap<>();
    row.put("timestamp", time());
    row.put("n", rows);
    row.put("message", random.nextInt(20) == 0 ? null : text());
    row.put("note", rows % 16 == 0 ? text() : "");
    row.put("level", random.nextInt(9) == 0 ? null : pick(LEVELS));
    row.put("code", random.nextInt(3));
    row.put("id", "id-" + rows);
    if (random.nextInt(5) > 0) {
      row.put("zone", pick("eu", "us", "São\nPaulo"));
      row.put(
          "http",
          Map.of(
              "status",
              oddStatus && rows % 50 == 0 ? "007" : (Object) (200 + 100 * random.nextInt(4))));
      row.put("trace", "t" + rows + "\nend");
    }
    rows++;
    return TestServer.JSON.writeValueAsString(row);
  }

  private String text() {
    String rare = random.nextInt(9000) == 0 ? pick(RARE.subList(0, RARE.size() - 1)) : "";
    return pick(WORDS) + pick(" ", "-", "") + pick(WORDS) + " " + rare;
  }

  private String time() {
    return START.plusSeconds(random.nextInt(SECONDS / 10) * 10L).toString();
  }

  private String condition(int depth) {
    return switch (depth == 0 ? 9 : random.nextInt(10)) {
      case 0, 1 -> "(" + condition(depth - 1) + " AND " + condition(depth - 1) + ")";
      case 2, 3 -> "(" + condition(depth - 1) + " OR " + condition(depth - 1) + ")";
      case 4 -> "NOT (" + condition(depth - 1) + ")";
      default -> test();
    };
  }

  private String test() {
    String word = random.nextInt(3) == 0 ? pick(RARE) : pick(WORDS).replace("🙂", "smile");
    String other = pick(WORDS).replace("🙂", "smile");
    String column = pick("message", "message", "note");
    String part = word.substring(word.length() / 3, word.length() - word.length() / 4);
    return pick(
        "match_terms(%s, '%s')".formatted(column, word),
        "match_terms(%s, '%s')".formatted(column, word.toUpperCase(Locale.ROOT)),
        "%s(%s, '%s %s')"
            .formatted(pick("match_terms", "match_any", "match_phrase"), column, word, other),
        "match_prefix(%s, '%s')".formatted(column, word.substring(0, (word.length() + 1) / 2)),
        "search('%s -%s')".formatted(word, other),
        "search('zone:paulo %s')".formatted(word),
        "%s %s '%%%s%%'".formatted(column, pick("LIKE", "ILIKE", "NOT LIKE"), part),
        "message LIKE '%s %s%%'".formatted(word, other.charAt(0)),
        "timestamp %s '%s'".formatted(pick("<", "<=", ">", ">=", "="), time()),
        "timestamp BETWEEN '%s' AND '%s'".formatted(time(), time()),
        "level %s '%s'".formatted(pick("=", "<>"), pick(LEVELS)),
        "id IN ('id-%d', 'id-none')".formatted(random.nextInt(rows)),
        "attr_get(attributes, 'trace') = 't%d\nend'".formatted(random.nextInt(rows)),
        "attr_get(attributes, 'http.status') = '%s'".formatted(pick("500", "7", "007")),
        "TRY_CAST(attr_get(attributes, 'http.status') AS %s) %s"
            .formatted(pick("INT", "DOUBLE"), pick(">= 500", "< 8", "> 500")));
  }

  private String pick(String... choices) {
    return pick(List.of(choices));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
