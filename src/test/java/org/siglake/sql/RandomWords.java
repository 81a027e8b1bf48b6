package org.siglake.sql;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.siglake.testing.TestServer;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.ObjectWriter;

/** Seeded texts of the words that are hardest to split, and searches for them. */
final class RandomWords {
  static final String CONFIG =
      """
      {"index_id": "%s", "doc_mapping": {
        "timestamp_field": "timestamp",
        "field_mappings": [
          {"name": "timestamp", "type": "datetime", "required": true},
          {"name": "id", "type": "long"},
          {"name": "plain", "type": "text"},
          {"name": "stemmed", "type": "text", "tokenizer": "stem"},
          {"name": "whole", "type": "text", "tokenizer": "raw"}],
        "default_search_fields": ["plain"]}}
      """;

  private static final List<String> WORDS =
      List.of(
          ("disk DISK dis\u212a dİsk dI\u0307sk dısk full fully run running RUNS dying die sky"
                  + " skies cafe café CAFE\u0301 ệ e\u0302\u0323 οδος ΟΔΟΣ \u1f71 ά 𐐀𐐨 4711 31 0m ٤٧"
                  + " 支付 失败 \uf900 \u8c48 サーバー か\u3099 が 서버 \u1109\u1165버 काम कीमा \u0958 क\u093c"
                  + " ล้มเหลว ลม ๑๒ ລົ້ມ បរាជ័យ မအောင် di\033[1msk fu\\u001b[0mll")
              .split(" "));
  private static final List<String> GAPS =
      List.of(
          " ",
          " ",
          " ",
          " ",
          "",
          "-",
          ".",
          "_",
          "%",
          ", ",
          "\n",
          "—",
          "😀",
          "'",
          "\"",
          "$1",
          "\\",
          " \u0301",
          "⚠\ufe0f",
          "\033",
          " \033[31m",
          "\033[0m ",
          "\033[m\033[K",
          "\033[2A",
          " \\u001B[1;31m",
          "\033(B ",
          "\033]8;;disk\007",
          "\033]0;run");

  /** A condition in SQL, and what it means. */
  record Search(String sql, Predicate<String> meaning) {}

  private final Random random;

  RandomWords(long seed) {
    this.random = new Random(seed);
  }

  /** Each has its text in three columns and in an attribute, and its position as its id. */
  static List<String> documents(List<String> texts) {
    return IntStream.range(0, texts.size())
        .mapToObj(
            id -> {
              String text = texts.get(id);
              return TestServer.JSON.writeValueAsString(
                  Map.of("id", id, "plain", text, "stemmed", text, "whole", text, "note", text));
            })
        .toList();
  }

  List<String> texts(int count) {
    return IntStream.range(0, count).mapToObj(unused -> text(6)).toList();
  }

  /** Each is a line of JSON, some with every letter beyond ASCII escaped. */
  List<String> jsonTexts(int count) {
    ObjectWriter writer = TestServer.JSON.writer();
    return texts(count).stream()
        .map(
            text ->
                (random.nextBoolean() ? writer : writer.with(JsonWriteFeature.ESCAPE_NON_ASCII))
                    .writeValueAsString(Map.of("m", text)))
        .toList();
  }

  /** One that is likely to find some of the texts. */
  Search search(List<String> texts) {
    String field = pick(List.of("plain", "plain", "plain", "note", "note", "stemmed", "whole"));
    String subject = field.equals("note") ? "attr_get(attributes, 'note')" : field;
    int kind = random.nextInt(8);
    if (kind == 0) {
      String whole = pick(texts);
      return new Search(subject + " = " + literal(whole), whole::equals);
    }
    if (kind == 1) {
      String part = part(pick(texts));
      return new Search(
          "contains(%s, %s)".formatted(subject, literal(part)), text -> text.contains(part));
    }
    if (kind < 4) {
      return wildcard(field);
    }
    String function = pick(List.of("terms", "any", "phrase", "prefix"));
    String query = text(2);
    return ReferenceWords.words(query, false).isEmpty()
        ? search(texts)
        : new Search(
            "match_%s(%s, %s)".formatted(function, subject, literal(query)),
            text -> ReferenceWords.matches(function, field, query, text));
  }

  /** It has a star before its end, as {@code search()} takes a last one alone for a prefix. */
  private Search wildcard(String field) {
    List<String> words = WORDS.stream().filter(word -> !word.contains("[")).toList();
    String first = part(pick(words));
    String second = part(pick(words));
    String pattern =
        pick(List.of("*%s", "*%s*", "%s*%s", "*%s*%s*", "%s.*%s", "*-%s", "*%s_*", "*%s*.*"))
            .formatted(first, second);
    if (ReferenceWords.words(pattern, false).isEmpty()
        || pattern.matches("(?s)(.*\\P{L})?\\p{M}.*")) {
      return wildcard(field);
    }
    return new Search(
        "search(%s)".formatted(literal(field + ":(" + pattern + ")")),
        text ->
            ReferenceWords.matchesWildcard(field, pattern, text)
                || (field.equals("note")
                    && pattern.matches(".*[^*]\\*+[^*].*")
                    && ReferenceWords.matchesWildcard("whole", pattern, text)));
  }

  private String text(int maxWords) {
    StringBuilder text = new StringBuilder(pick(WORDS));
    for (int more = random.nextInt(maxWords); more > 0; more--) {
      text.append(pick(GAPS)).append(pick(WORDS));
    }
    return text.toString();
  }

  private String part(String text) {
    int[] all = text.codePoints().toArray();
    int from = random.nextBoolean() ? 0 : random.nextInt(all.length);
    int count = random.nextBoolean() ? all.length - from : 1 + random.nextInt(all.length - from);
    return new String(all, from, count);
  }

  private static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
