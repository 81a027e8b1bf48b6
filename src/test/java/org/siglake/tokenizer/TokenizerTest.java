package org.siglake.tokenizer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TokenizerTest {
  @Test
  void splitsOnAllButLettersAndDigitsAndLowersInAnyLocale() {
    assertThat(Tokenizer.DEFAULT.tokens("DISK_full: ÉCHEC—10.0.0.1 😀"))
        .containsExactly("disk", "full", "échec", "10", "0", "0", "1");
  }

  @Test
  void makesATokenOfEachCjkCharacterAndAWordOfEachRun() {
    assertThat(Tokenizer.DEFAULT.words("订单4711支付retry"))
        .containsExactly(List.of("订", "单"), List.of("4711"), List.of("支", "付"), List.of("retry"));
  }

  @Test
  void keepsEachMarkWithItsLetterAndDropsOneThatHasNone() {
    assertThat(Tokenizer.DEFAULT.words("E\u0301te\u0301 दिन ล้ม๑๒ \u0301x 1\ufe0f\u20e3"))
        .containsExactly(
            List.of("été"),
            List.of("दिन"),
            List.of("ล้", "ม"),
            List.of("๑๒"),
            List.of("x"),
            List.of("1"));
  }

  @Test
  void keepsTheTextOfAnEscapeSequenceThatDoesNotEnd() {
    assertThat(Tokenizer.DEFAULT.tokens("\033[1mup\033]0;title \033[31"))
        .containsExactly("up", "0", "title", "31");
  }

  @Test
  void stemsEnglish() {
    assertThat(Tokenizer.STEM.tokens("Connections DROPPED")).containsExactly("connect", "drop");
  }

  @Test
  void keepsARawValueWhole() {
    assertThat(Tokenizer.RAW.tokens("Disk full")).containsExactly("Disk full");
  }
}
