package org.siglake.mapping;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class TokenScannerTest {
  @Property(tries = 500, seed = "7")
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

  @Provide
  Arbitrary<String> texts() {
    Arbitrary<String> any =
        Arbitraries.integers()
            .between(0, 0x2FFFF)
            .filter(c -> c < 0xD800 || c > 0xDFFF)
            .map(Character::toString);
    return Arbitraries.oneOf(
            any, Arbitraries.of("a", "Z", "7", " ", "_", "İ", "ς", "Ⱥ", "支", "ー", "é", "𐐀"))
        .list()
        .ofMaxSize(300)
        .map(parts -> String.join("", parts));
  }
}
