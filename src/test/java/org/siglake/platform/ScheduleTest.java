package org.siglake.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.springframework.context.support.GenericApplicationContext;

class ScheduleTest {
  @Test
  void runsAFailedJobAgainCountsBothOutcomesAndEndsWithItsApplication() {
    AtomicInteger runs = new AtomicInteger();
    SimpleMeterRegistry metrics = new SimpleMeterRegistry();
    Schedule schedule =
        new Schedule("flaky")
            .every(
                Duration.ofMillis(1),
                "flaky",
                () -> {
                  if (runs.incrementAndGet() == 1) {
                    throw new IOException("The first run fails.");
                  }
                });
    schedule.bindTo(metrics);

    try (GenericApplicationContext application = new GenericApplicationContext()) {
      application.registerBean(Schedule.class, () -> schedule);
      application.refresh();
      await().until(() -> runs.get() > 2);
    }

    assertThat(schedule.isRunning()).isFalse();
    assertThat(metrics.get("siglake.background.runs").tag("outcome", "failed").timer().count())
        .isOne();
    assertThat(metrics.get("siglake.background.runs").tag("outcome", "ok").timer().count())
        .isEqualTo(runs.get() - 1L);
  }
}
