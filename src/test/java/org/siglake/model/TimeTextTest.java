package org.siglake.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.siglake.testing.Seeds;

class TimeTextTest {
  private static final DateTimeFormatter PLAIN =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT);

  @Test
  void agreesWithTheJdkOnEveryYear() {
    Random random = Seeds.random();
    for (int year = -100; year <= 10_100; year++) {
      LocalDateTime start = LocalDateTime.of(year, 1, 1, 0, 0);
      LocalDateTime later = start.plusNanos(random.nextLong(Duration.ofDays(365).toNanos()));

      assertThat(TimeText.of(start)).isEqualTo(PLAIN.format(start));
      assertThat(TimeText.of(later)).isEqualTo(PLAIN.format(later));
    }
  }

  @Property
  void writesExactlyWhatAnInstantWrites(@ForAll("runs") List<Instant> run) {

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
