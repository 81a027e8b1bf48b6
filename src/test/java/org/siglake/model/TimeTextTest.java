package org.siglake.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TimeTextTest {
  private static final DateTimeFormatter PLAIN =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT);

  @Test
  void agreesWithTheJdkOnEveryYear() {
    Random random = new Random(1);
    for (int year = -100; year <= 10_100; year++) {
      LocalDateTime start = LocalDateTime.of(year, 1, 1, 0, 0);
      LocalDateTime later = start.plusNanos(random.nextLong(Duration.ofDays(365).toNanos()));

      assertThat(TimeText.of(start)).isEqualTo(PLAIN.format(start));
      assertThat(TimeText.of(later)).isEqualTo(PLAIN.format(later));
    }
  }
}
