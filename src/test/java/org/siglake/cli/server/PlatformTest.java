package org.siglake.cli.server;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlatformTest {

  @ParameterizedTest
  @CsvSource({
    "Mac OS X x86_64, false, on Mac OS X x86_64.",
    "Linux amd64, true, as in Alpine",
    "Linux s390x, false, on Linux s390x."
  })
  void unsupportedSystemIsNamed(String system, boolean musl, String message) {
    assertThatThrownBy(() -> Platform.require(system, musl)).hasMessageContaining(message);
  }
}
