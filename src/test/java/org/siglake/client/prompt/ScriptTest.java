package org.siglake.client.prompt;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT ';', 'it''s;'",
        "SELECT \"a;b\"",
        "SELECT 1 /* ; ' */",
        "SELECT 1 -- ; '\n",
        "SELECT E'\\';'",
        "SELECT 1 WHERE x LIKE'\\'"
      })
  void endsAStatementOnlyAtASemicolonOutsideQuotesAndComments(String statement) {
    assertThat(Script.of(statement).complete()).isFalse();
    assertThat(Script.of(statement + "; -- next\n\\d a-b\n;" + statement + ";"))
        .isEqualTo(new Script(List.of(statement, "\\d a-b", statement), true, -1));
  }

  @Test
  void leavesAnOpenQuoteForTheServerToPointAt() {
    assertThat(Script.of("SELECT 'a;")).isEqualTo(new Script(List.of("SELECT 'a;"), false, 7));
  }
}
