package org.siglake.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ExactTimeTextTest {
  @Property(seed = "60")
  void writesWhatTheJdkWrites(@ForAll("runs") List<Instant> run) {

    for (Instant instant : run) {
      assertThat(TimeText.exact(instant)).isEqualTo(instant.toString());
    }
  }

  /** Instants within a few minutes, from 1900 to 2199. */
  @Provide
  Arbitrary<List<Instant>> runs() {
    Arbitrary<Long> nanos =
        Arbitraries.of(1L, 1000L, 1_000_000L, 1_000_000_000L)
            .flatMap(
                unit -> Arbitraries.longs().between(0, 200_000_000_000L).map(n -> n - n % unit));
    return Arbitraries.longs()
        .between(-2_208_988_800L, 7_258_000_000L)
        .flatMap(start -> nanos.map(n -> Instant.ofEpochSecond(start, n)).list().ofMaxSize(10));
  }
}
