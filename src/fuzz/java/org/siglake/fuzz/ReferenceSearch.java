package org.siglake.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.siglake.search.Network;
import org.siglake.sql.text.TextMatch;
import org.siglake.testing.TestServer;
import org.siglake.tokenizer.Tokenizer;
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
      {"kind":"error","message":"DISK FULL on 10.0.0.1","status":500,"ok":false,"region":"eu-west","ip":"10.0.0.1"}
      {"kind":"warn","message":"disk 100% full","note":"connections failing","status":404,"region":["us","eu"],"ip":"10.1.0.1"}
      {"kind":"info","message":"connection timeout","note":"connected","latency":0.5,"ok":true}
      {"kind":"Error","message":"ÉCHEC de connexion","status":200,"region":"us","payload":"AP8="}
      {"kind":"it's","message":"订单4711支付失败retry","note":"retries","status":-5}
      {"kind":"a\\\\b","message":"say \\"OR\\" and (not) it's","region":"it's \\"eu\\""}
      {"kind":"","message":"","note":"disks","status":0,"region":7}
      {"kind":"%_","message":"ΟΔΟΣ İstanbul ſ K std::vector http://x/y","k8s":[{"pod":"cart-1"},{"pod":"auth"}]}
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
          Map.of("kind", Tokenizer.RAW, "message", Tokenizer.DEFAULT, "note", Tokenizer.STEM));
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
    return switch (choices.below(depth < MAX_DEPTH ? 14 : 11)) {
      case 0 -> words(choices, "", List.of("message", "note"));
      case 1 -> inColumn(choices, choices.oneOf(List.copyOf(TEXTS.keySet())));
      case 2 -> comparison(choices);
      case 3 -> presence(choices, choices.oneOf(List.of("kind", "note", "status", "ok", "region")));
      case 4 -> inAttribute(choices.oneOf(List.of("eu", "west", "us", "it's")));
      case 5 -> range(choices);
      case 6 -> wholeValue(choices);
      case 7 -> wildcard(choices);
      case 8 -> network(choices.below(33));
      case 9 ->
          minutes(
              choices.below(DOCUMENTS.size()), choices.oneOf(List.of("timestamp", "@timestamp")));
      case 10 -> inAnyField(choices.oneOf(List.of("auth", "us", "disk", "pod")));
      case 11 -> search(choices, depth + 1).negate(choices.oneOf(List.of("-", "NOT ", "!")));
      case 12 ->
          search(choices, depth + 1)
              .and(choices.oneOf(List.of(" ", " AND ", " && ", "\n")), search(choices, depth + 1));
      default ->
          search(choices, depth + 1)
              .or(choices.oneOf(List.of(" OR ", " || ")), search(choices, depth + 1));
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
    if (Network.parse(value).isPresent() || value.matches("\\d{4}-\\d\\d-\\d\\d")) {
      return presence(choices, "note");
    }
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
        "status"
            + choices.oneOf(
                operator.isEmpty()
                    ? List.of(":", " : ", "=", ":=", " == ")
                    : List.of(":", " ", ": "))
            + operator
            + bound,
        row -> {
          long status = row.path("status").asLong(0);
          return row.has("status")
              && (status == bound ? orEqual : operator.startsWith(status < bound ? "<" : ">"));
        });
  }

  private static ReferenceSearch range(Choices choices) {
    List<Long> bounds = List.of(-5L, 0L, 200L, 404L, 500L);
    long from = choices.oneOf(bounds);
    long to = choices.oneOf(bounds);
    int skipsFrom = choices.below(2);
    int skipsTo = choices.below(2);
    return term(
        "status:%s%d TO %d%s".formatted("[{".charAt(skipsFrom), from, to, "]}".charAt(skipsTo)),
        row ->
            row.has("status")
                && row.get("status").asLong() >= from + skipsFrom
                && row.get("status").asLong() <= to - skipsTo);
  }

  private static ReferenceSearch wholeValue(Choices choices) {
    String field = choices.oneOf(List.of("region", "k8s.pod"));
    String value = choices.oneOf(List.of("eu", "EU", "eu-west", "7", "auth", "cart"));
    ReferenceSearch equal =
        term(
            field + choices.oneOf(List.of(":=", "=", " = ")) + value,
            row -> values(row, field).anyMatch(value::equals));
    return choices.below(2) == 0
        ? equal
        : term(field + choices.oneOf(List.of(":!=", " != ")) + value, equal.matches.negate());
  }

  private static ReferenceSearch wildcard(Choices choices) {
    String pattern = choices.oneOf(List.of("*isk", "c*n", "*nnec*", "f*l*", "*x*z"));
    String expression = pattern.replace("*", ".*");
    return term(
        "message:" + pattern,
        row ->
            values(row, "message")
                .flatMap(text -> Tokenizer.DEFAULT.tokens(text).stream())
                .anyMatch(token -> token.matches(expression)));
  }

  /** The two addresses differ from 10.0.0.0 in their 32nd bit, and in their 16th. */
  private static ReferenceSearch network(int bits) {
    return term(
        "ip:10.0.0.0/" + bits,
        row -> values(row, "ip").anyMatch(ip -> bits < (ip.equals("10.0.0.1") ? 32 : 16)));
  }

  /** Each document's minute is its place in the list. */
  private static ReferenceSearch minutes(int first, String field) {
    return term(
        "%s:[2026-03-01T00:%02d:00Z TO 2026-03-01]".formatted(field, first),
        row -> DOCUMENTS.indexOf(row) >= first);
  }

  private static ReferenceSearch inAnyField(String word) {
    return term(
        "*:" + word,
        row ->
            Stream.of("kind", "message", "note", "region", "k8s.pod")
                .anyMatch(
                    field ->
                        has(
                            row,
                            field,
                            new TextMatch(
                                TextMatch.Mode.PHRASE,
                                TEXTS.getOrDefault(field, Tokenizer.DEFAULT),
                                word))));
  }

  private static ReferenceSearch presence(Choices choices, String field) {
    return term(choices.oneOf(List.of(field + ":*", "_exists_:" + field)), row -> row.has(field));
  }

  private static Stream<String> values(JsonNode row, String field) {
    Stream<JsonNode> found =
        field.equals("k8s.pod") && row.has("k8s")
            ? row.get("k8s").valueStream().map(item -> item.get("pod"))
            : Stream.ofNullable(row.get(field));
    return found
        .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
        .map(JsonNode::asString);
  }

  private static boolean has(JsonNode row, String field, TextMatch match) {
    return values(row, field).anyMatch(match::matches);
  }

  private static ReferenceSearch term(String text, Predicate<JsonNode> matches) {
    return new ReferenceSearch(text, Binding.TERM, matches);
  }

  private ReferenceSearch negate(String sign) {
    // Two signs start a word, such as a flag's name.
    return term(
        sign + (text.matches("(?s)[-!].*") ? "(" + text + ")" : within(Binding.TERM)),
        matches.negate());
  }

  private ReferenceSearch and(String joint, ReferenceSearch other) {
    return new ReferenceSearch(
        within(Binding.AND) + joint + other.within(Binding.AND),
        Binding.AND,
        matches.and(other.matches));
  }

  private ReferenceSearch or(String joint, ReferenceSearch other) {
    return new ReferenceSearch(text + joint + other.text, Binding.OR, matches.or(other.matches));
  }

  private String within(Binding outer) {
    return binding.compareTo(outer) < 0 ? "(" + text + ")" : text;
  }
}
