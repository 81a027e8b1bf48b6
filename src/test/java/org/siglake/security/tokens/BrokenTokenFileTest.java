package org.siglake.security.tokens;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.siglake.security.Caller;

class BrokenTokenFileTest {
  private static final String TOKENS =
      """
      [{"token": "owner", "subject": "owner"},
       {"token": "shop", "subject": "shop", "indexes": ["shop-*"]},
       {"token": "none", "subject": "none", "indexes": []},
       {"token": "shrinking", "subject": "shrinking", "indexes": [%s]}]""";

  @Test
  void keepsNoTokenWhoseLimitWasEdited() {
    Map<String, Caller> known = TokenFile.parse(TOKENS.formatted("\"a\", \"b\"").getBytes(UTF_8));
    String edited =
        TOKENS.formatted("\"a\"").replace("\"owner\"}", "\"owner\", \"indexes\": []}") + " }";

    assertThat(BrokenTokenFile.unchanged(known, edited)).containsOnlyKeys("shop", "none");
  }
}
