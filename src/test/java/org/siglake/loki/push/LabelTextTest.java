package org.siglake.loki.push;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.logql.text.GoStrings;
import org.siglake.testing.Seeds;

class LabelTextTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {}                     | {}
          { a = "b" , c="}, =", } | {a=b, c=}, =}
          {a="b" c="d"}          |
          {a="b", a="c"}         |
          {a="b}                 |
          {a=b}                  |
          {a}                    |
          a="b"                  |
          """)
  void givesTheLabelsOrNothing(String text, String labels) {
    assertThat(LabelText.parse(text).map(found -> new TreeMap<>(found).toString()).orElse(null))
        .isEqualTo(labels);
  }

  @Test
  void anyValueComesBackAndNoCutTextIsAFailure() {
    Random random = Seeds.random();
    for (int i = 0; i < 2000; i++) {
      String value =
          random
              .ints(random.nextInt(6), 0, 9)
              .mapToObj(n -> "" + "a\"\\=,{} é".charAt(n))
              .collect(Collectors.joining());
      String text = "{x=%s, y=\"z\"}".formatted(GoStrings.quote(value));

      assertThat(LabelText.parse(text)).contains(Map.of("x", value, "y", "z"));
      assertThat(
              LabelText.parse(text.substring(0, random.nextInt(text.length())) + "}")
                  .orElse(Map.of())
                  .size())
          .isLessThan(3);
    }
  }
}
