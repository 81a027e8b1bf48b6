package org.siglake.mapping;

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
  void stemsEnglish() {
    assertThat(Tokenizer.STEM.tokens("Connections DROPPED")).containsExactly("connect", "drop");
  }

  @Test
  void keepsARawValueWhole() {
    assertThat(Tokenizer.RAW.tokens("Disk full")).containsExactly("Disk full");
  }
}
