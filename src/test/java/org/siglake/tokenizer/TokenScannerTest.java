package org.siglake.tokenizer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Pattern;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class TokenScannerTest {
  private static final Pattern NOT_PLAIN = Pattern.compile(PlainText.Expressions.NOT_PLAIN);

  @Property(tries = 2000)
  void splitsAsTheTokenizerDoes(@ForAll("texts") String text) {
    byte[] bytes = text.getBytes(UTF_8);
    List<String> tokens = new ArrayList<>();

    new TokenScanner()
        .scan(
            bytes,
            0,
            bytes.length,
            (token, length) -> tokens.add(new String(token, 0, length, UTF_8)));

    assertThat(tokens).isEqualTo(Tokenizer.DEFAULT.tokens(text));
  }

  @Property(tries = 2000)
  void aTextIsKnownNotToBePlainIfItsLiteralTokensDiffer(@ForAll("texts") String text) {
    byte[] bytes = text.getBytes(UTF_8);
    boolean same = TokenScanner.literalTokens(text).equals(Tokenizer.DEFAULT.tokens(text));

    assertThat(same || !PlainText.isPlain(bytes, 0, bytes.length)).isTrue();
    assertThat(same || NOT_PLAIN.matcher(text).find()).isTrue();
  }

  @Example
  void ordinaryTextIsPlain() {
    String text = "Échec\tC:\\users \\u00e9 ⚠\ufe0f 支付 서버 οδος [31m";
    byte[] bytes = text.getBytes(UTF_8);

    assertThat(PlainText.isPlain(bytes, 0, bytes.length)).isTrue();
    assertThat(NOT_PLAIN.matcher(text).find()).isFalse();
  }

  @Provide
  Arbitrary<String> texts() {
    Arbitrary<String> any =
        Arbitraries.integers()
            .between(0, 0x2FFFF)
            .filter(c -> c < 0xD800 || c > 0xDFFF)
            .map(Character::toString);
    return Arbitraries.oneOf(
            any,
            Arbitraries.of("{\"", "{\"", "\\", "\\n", "\\u00e9", "\\ud83d", "u0041", "\\u005b"),
            Arbitraries.strings().ascii().ofMaxLength(20),
            Arbitraries.strings().alpha().numeric().ofMaxLength(20),
            Arbitraries.of("a", "Z", "7", " ", "_", "İ", "ς", "Ⱥ", "支", "ー", "é", "𐐀"),
            Arbitraries.of(
                "\033", "\033[", "\\u001b[", "m", "\033]", "\007", "\u0301", "ม", "\u1161"))
        .list()
        .ofMaxSize(30)
        .map(parts -> String.join("", parts));
  }
}
