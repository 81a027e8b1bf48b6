package org.siglake.ingest.redact;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.siglake.testing.TestServer.JSON;

import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.bytes.ByteBuilder;
import org.siglake.ingest.IngestSettings;
import org.siglake.ingest.RedactRule;
import org.siglake.testing.Seeds;
import org.siglake.testing.TestSettings;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class RedactorTest {
  private static final Redactor RULES =
      redactor(
          "drop:password",
          "drop:user.token",
          "drop:*_key",
          "mask:\\d{13,16}",
          "mask:pin=(?P<secret>\\w+)");
  private static final List<String> KEYS =
      List.of("a", "user", "token", "user.token", "PassWord", "password.old", "passwords", "é\"");
  private static final List<String> TEXTS =
      List.of("", "paid", "\\", "a\",", "]}", "🧾\n", "card 4111111111111111.", ":");

  // Written with ' for ".
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'password':'x'}                           | {}
          { 'a': 1.50 , 'password' : [{'b':'}'}] }   | { 'a': 1.50  }
          {'password':1,'password':2,'a':'\\u00e9'}  | {'a':'\\u00e9'}
          {'a':1,'pa\\u0073sword':1,'API_KEY':null}  | {'a':1}
          {'token':1,'user':[{'token':2}]}           | {'token':1,'user':[{}]}
          {'log':'{\\'password\\':\\'x\\',\\'a\\':1}'} | {'log':'{\\'a\\':1}'}
          {'a':'pin=12\\u0033 ok','pin=1':0}         | {'a':'pin=[REDACTED] ok','pin=[REDACTED]':0}
          {'@timestamp':'1790841600123.4','ts':'pin=1'} | {'@timestamp':'1790841600123.4','ts':'pin=[REDACTED]'}
          {'time':1790841600123,'a':[4111111111111]} | {'time':1790841600123,'a':['[REDACTED]']}
          """)
  void changesADocumentOnlyWhereARuleApplies(String sent, String stored) {
    assertThat(document(RULES, sent.replace('\'', '"'))).isEqualTo(stored.replace('\'', '"'));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          INFO login {'a':1,'password':'x'} done   | INFO login {'a':1} done
          {'a':1,'password':{'b':'cut sho          | {'a':1
          'password': 'x',                         | ``
          a 5' disk {'password':'x'}               | a 5' disk {}
          5' and \\'b\\' {'password':'x'}          | 5' and \\'b\\' {}
          body='{\\'password\\':\\'x\\'}' n=1      | body='{}' n=1
          {\\'a\\':1,\\'password\\':\\'x\\'}       | {\\'a\\':1}
          {\\\\\\'password\\\\\\':\\\\\\'x\\\\\\'} | {}
          the 'password' is C:\\tills              | the 'password' is C:\\tills
          """)
  void findsJsonAnywhereInALine(String sent, String stored) {
    assertThat(RULES.text("body", sent.replace('\'', '"'))).isEqualTo(stored.replace('\'', '"'));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'a': 1, 'password': 'x\\'y', 'b': 2}          | {'a': 1, 'password': [REDACTED], 'b': 2}
          {'Password': "it's"}                          | {'Password': [REDACTED]}
          {\\x22password\\x22:\\x22x y\\x22} 200          | {\\x22password\\x22:[REDACTED]} 200
          1,"{""password"":""x"",""a"":1}"              | 1,"{""password"":[REDACTED],""a"":1}"
          Bad "password": must have 8 characters        | Bad "password": [REDACTED] have 8 characters
          """)
  void hidesADroppedFieldInOtherNotations(String sent, String stored) {
    assertThat(RULES.text("body", sent)).isEqualTo(stored);
  }

  @Test
  void agreesWithARedactionOfTheTree() {
    Random random = Seeds.random();
    for (int round = 0; round < 5000; round++) {
      ObjectNode sent = JSON.createObjectNode();
      ObjectNode kept = JSON.createObjectNode();
      fill(random, ".", sent, kept);
      String text = random.nextBoolean() ? sent.toString() : sent.toPrettyString();

      assertThat(JSON.readTree(document(RULES, text))).as(text).isEqualTo(kept);
    }
  }

  @Test
  void anyTextLeavesItsDocumentValid() {
    List<String> pieces =
        List.of("\"", "\\", "\\\"", "{", "}", "[", "]", ":", ",", " ", "\"password\"", "\\ud83d");
    Random random = Seeds.random();
    for (int round = 0; round < 20_000; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(round % 20, 0, pieces.size()).forEach(i -> text.append(pieces.get(i)));
      String sent = JSON.createObjectNode().put("log", text.toString()).put("n", 1).toString();

      assertThat(JSON.readTree(document(RULES, sent)).propertyNames()).containsExactly("log", "n");
    }
  }

  @Test
  void patternThatWouldBacktrackForEverEnds() {
    String text = "a".repeat(50_000);

    assertThat(redactor("mask:(a+)+b", "mask:(a|aa)*c").text("body", text)).isEqualTo(text);
  }

  @Test
  void jsonThatIsEscapedTooOftenIsHidden() {
    String text = "{\"note\":\"s3cret\"}";
    for (int level = 0; level < 10; level++) {
      text = JSON.writeValueAsString(text);
    }

    assertThat(RULES.text("body", text)).contains("[REDACTED]").doesNotContain("s3cret");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          s3cret            | drop:FIELD or mask:PATTERN
          drop:             | one field
          drop:s3cret,b     | one field
          drop:s3cret drop:b | one field
          mask:             | a regular expression
          mask:(s3cret      | missing closing )
          mask:(?<=s3cret)a | look-around
          """)
  void badRuleIsExplainedAndNotQuoted(String rule, String message) {
    assertThatThrownBy(() -> RedactRule.parse(rule))
        .hasMessageContaining(message)
        .hasMessageNotContaining("s3cret");
  }

  /** Gives both objects the same members, less what the rules take from the second. */
  private static void fill(Random random, String path, ObjectNode sent, ObjectNode kept) {
    for (String key : KEYS) {
      if (random.nextInt(4 + path.length() / 4) == 0) {
        String inner = path + key.toLowerCase(Locale.ROOT) + ".";
        List<JsonNode> pair = pair(random, inner);
        sent.set(key, pair.get(0));
        if (!inner.contains(".password.") && !inner.contains(".user.token.")) {
          kept.set(key, pair.get(1));
        }
      }
    }
  }

  private static List<JsonNode> pair(Random random, String path) {
    int kind = random.nextInt(path.length() > 25 ? 2 : 5);
    if (kind == 0) {
      String text = TEXTS.get(random.nextInt(TEXTS.size()));
      return List.of(string(text), string(text.replaceAll("\\d{16}", "[REDACTED]")));
    }
    if (kind == 1) {
      return List.of(JSON.readTree("-1.5e3"), JSON.readTree("-1.5e3"));
    }
    if (kind == 2) {
      ArrayNode sent = JSON.createArrayNode();
      ArrayNode kept = JSON.createArrayNode();
      for (int left = random.nextInt(3); left > 0; left--) {
        List<JsonNode> item = pair(random, path);
        sent.add(item.get(0));
        kept.add(item.get(1));
      }
      return List.of(sent, kept);
    }
    ObjectNode sent = JSON.createObjectNode();
    ObjectNode kept = JSON.createObjectNode();
    fill(random, path, sent, kept);
    return kind == 3 ? List.of(sent, kept) : List.of(string("at " + sent), string("at " + kept));
  }

  private static JsonNode string(String text) {
    return JSON.getNodeFactory().stringNode(text);
  }

  private static String document(Redactor redactor, String json) {
    ByteBuilder document = new ByteBuilder().append(json);
    redactor.document(document);
    return document.toString();
  }

  private static Redactor redactor(String... rules) {
    return new Redactor(
        rules.length == 0
            ? TestSettings.of(IngestSettings.class)
            : TestSettings.of(IngestSettings.class, "redact=" + String.join("\n", rules)));
  }
}
