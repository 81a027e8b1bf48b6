package org.siglake.sql.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.siglake.testing.Seeds;

class RegexLiteralsTest {
  private static final List<String> PARTS =
      List.of(
          "a",
          "b",
          "ab",
          "s",
          " ",
          "é",
          "🙂",
          ".",
          "*",
          "+",
          "?",
          "{0}",
          "{1,2}",
          "{,2}",
          "{",
          "}",
          "|",
          "(",
          ")",
          "(?:",
          "(?i)",
          "(?P<n>",
          "[",
          "]",
          "[^",
          "[]a]",
          "[[:alpha:]]",
          "[:",
          ":]",
          "^",
          "$",
          "\\",
          "\\.",
          "\\d",
          "\\b",
          "\\x61",
          "\\Q",
          "\\E",
          "\\pL",
          "\\141");
  private static final List<String> LETTERS =
      List.of("a", "a", "b", "A", "ſ", " ", "é", "É", "🙂", ".", "1", "]", "{", "}", ":");

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          failed after [0-9]{3,} attempts ; [[, failed after ,  attempts, ]]
          ^colou?r\\.(red|blue)+ed$        ; [[, colo, r., ed, ]]
          timeout|refused                 ; [[, timeout, ], [, refused, ]]
          (?i)Reset                       ; [[, Re, et, ]]
          """)
  void findsWhatEveryMatchHas(String expression, String pieces) {
    assertThat(RegexLiterals.of(expression).orElseThrow()).hasToString(pieces);
  }

  @Test
  void neverRulesOutATextThatMatches() {
    Random random = Seeds.random();
    int narrowed = 0;
    for (int round = 0; round < 30_000; round++) {
      String expression = join(PARTS, 7, random);
      List<List<String>> choices = RegexLiterals.of(expression).orElse(List.of(List.of("")));
      Pattern pattern = compile(expression);
      for (int i = 0; pattern != null && i < 20; i++) {
        String text = join(LETTERS, 6, random);
        String folded = text.toLowerCase(Locale.ROOT);
        boolean allowed =
            choices.stream().anyMatch(pieces -> pieces.stream().allMatch(folded::contains));
        assertThat(allowed || !pattern.matcher(text).find())
            .as("%s in %s", expression, text)
            .isTrue();
        narrowed += allowed ? 0 : 1;
      }
    }
    assertThat(narrowed).isGreaterThan(10_000);
  }

  private static Pattern compile(String expression) {
    try {
      return Pattern.compile(expression);
    } catch (PatternSyntaxException invalid) {
      return null;
    }
  }

  private static String join(List<String> parts, int most, Random random) {
    return random
        .ints(1 + random.nextInt(most), 0, parts.size())
        .mapToObj(parts::get)
        .collect(Collectors.joining());
  }
}
