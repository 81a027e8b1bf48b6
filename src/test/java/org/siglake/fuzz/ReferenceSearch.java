package org.siglake.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.siglake.mapping.Tokenizer;
import org.siglake.sql.text.TextMatch;
import org.siglake.testing.TestServer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A search that is built and not parsed, so that its meaning is known.
 *
 * @param binding how tightly its text holds together, which says where it needs brackets
 */
record ReferenceSearch(String text, Binding binding, Predicate<JsonNode> matches) {
  static final List<ObjectNode> DOCUMENTS =
      """
      {"level":"error","message":"DISK FULL on 10.0.0.1","status":500,"ok":false,"region":"eu-west"}
      {"level":"warn","message":"disk 100% full","note":"connections failing","status":404}
      {"level":"info","message":"connection timeout","note":"connected","latency":0.5,"ok":true}
      {"level":"Error","message":"ÉCHEC de connexion","status":200,"region":"us","payload":"AP8="}
      {"level":"it's","message":"订单4711支付失败retry","note":"retries","status":-5}
      {"level":"a\\\\b","message":"say \\"OR\\" and (not) it's","region":"it's \\"eu\\""}
      {"level":"","message":"","note":"disks","status":0,"region":7}
      {"level":"%_","message":"ΟΔΟΣ İstanbul ſ K std::vector http://x/y","k8s":{"pod":"cart-1"}}
      {"message":"full disk","status":9007199254740993,"latency":1e300,"k8s.pod":"auth"}
      {}
      """
          .lines()
          .map(line -> (ObjectNode) TestServer.JSON.readTree(line))
          .toList();

  private static final List<String> WORDS =
      List.of(
          "disk",
          "FULL",
          "10.0.0.1",
          "connect",
          "conn",
          "échec",
          "支付",
          "4711",
          "retry",
          "or",
          "it's",
          "οδος",
          "error",
          "eu",
          "a\\b",
          "std::vector");
  private static final Map<String, Tokenizer> TEXTS =
      new TreeMap<>(
          Map.of("level", Tokenizer.RAW, "message", Tokenizer.DEFAULT, "note", Tokenizer.STEM));
  private static final int MAX_DEPTH = 6;

  enum Binding {
    OR,
    AND,
    TERM
  }

  static ReferenceSearch of(Choices choices) {
    return search(choices, 0);
  }

  private static ReferenceSearch search(Choices choices, int depth) {
    return switch (choices.below(depth < MAX_DEPTH ? 8 : 5)) {
      case 0 -> words(choices, "", List.of("message", "note"));
      case 1 -> inColumn(choices, choices.oneOf(List.copyOf(TEXTS.keySet())));
      case 2 -> comparison(choices);
      case 3 -> presence(choices.oneOf(List.of("level", "note", "status", "ok", "region")));
      case 4 -> inAttribute(choices.oneOf(List.of("eu", "west", "us", "it's")));
      case 5 -> search(choices, depth + 1).negate(choices.oneOf(List.of("-", "NOT ")));
      case 6 ->
          search(choices, depth + 1)
              .and(choices.oneOf(List.of(" ", " AND ", "\n")), search(choices, depth + 1));
      default -> search(choices, depth + 1).or(search(choices, depth + 1));
    };
  }

  private static ReferenceSearch inColumn(Choices choices, String column) {
    return words(choices, column + ":", List.of(column));
  }

  /** A known word, bare or in quotes, or any text at all in quotes. It may be a prefix. */
  private static ReferenceSearch words(Choices choices, String lead, List<String> columns) {
    String word = choices.oneOf(WORDS);
    boolean quoted = choices.below(2) == 1;
    String more = quoted ? new String(choices.bytes(24), UTF_8) : "";
    String value = Tokenizer.DEFAULT.tokens(more).isEmpty() ? word + more : more;
    boolean prefix = choices.below(4) == 1;
    String typed = quoted ? '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"' : value;
    TextMatch.Mode mode = prefix ? TextMatch.Mode.PREFIX : TextMatch.Mode.PHRASE;
    return term(
        lead + typed + (prefix ? "*" : ""),
        row ->
            columns.stream()
                .anyMatch(
                    column -> has(row, column, new TextMatch(mode, TEXTS.get(column), value))));
  }

  private static ReferenceSearch inAttribute(String word) {
    TextMatch match = new TextMatch(TextMatch.Mode.PHRASE, Tokenizer.DEFAULT, word);
    return term("region:(" + word + ")", row -> has(row, "region", match));
  }

  private static ReferenceSearch comparison(Choices choices) {
    String operator = choices.oneOf(List.of("", "<", "<=", ">", ">="));
    long bound = choices.oneOf(List.of(0L, -5L, 404L, 499L, 9007199254740992L, Long.MIN_VALUE));
    boolean orEqual = operator.isEmpty() || operator.endsWith("=");
    return term(
        "status:" + operator + bound,
        row -> {
          long status = row.path("status").asLong(0);
          return row.has("status")
              && (status == bound ? orEqual : operator.startsWith(status < bound ? "<" : ">"));
        });
  }

  private static ReferenceSearch presence(String field) {
    return term(field + ":*", row -> row.has(field));
  }

  private static boolean has(JsonNode row, String field, TextMatch match) {
    return row.has(field) && match.matches(row.get(field).asString());
  }

  private static ReferenceSearch term(String text, Predicate<JsonNode> matches) {
    return new ReferenceSearch(text, Binding.TERM, matches);
  }

  private ReferenceSearch negate(String sign) {
    // Two dashes start a word, such as a flag's name.
    return term(
        sign + (text.startsWith("-") ? "(" + text + ")" : within(Binding.TERM)), matches.negate());
  }

  private ReferenceSearch and(String joint, ReferenceSearch other) {
    return new ReferenceSearch(
        within(Binding.AND) + joint + other.within(Binding.AND),
        Binding.AND,
        matches.and(other.matches));
  }

  private ReferenceSearch or(ReferenceSearch other) {
    return new ReferenceSearch(text + " OR " + other.text, Binding.OR, matches.or(other.matches));
  }

  private String within(Binding outer) {
    return binding.compareTo(outer) < 0 ? "(" + text + ")" : text;
  }
}
