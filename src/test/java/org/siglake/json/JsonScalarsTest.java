package org.siglake.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.siglake.bytes.ByteBuilder;

class JsonScalarsTest {
  @Property(tries = 5000)
  void readsAJsonNumberAsJavaDoesAndNothingElse(@ForAll("texts") String text) {
    boolean json = text.matches("-?(0|[1-9][0-9]*)(\\.[0-9]+)?");

    assertThat(JsonScalars.finiteDouble(new ByteBuilder().append(text)))
        .isEqualTo(json ? Optional.of(Double.valueOf(text)) : Optional.empty());
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.strings().withChars("0123456789.-").ofMaxLength(18);
  }
}
