package org.siglake.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.io.function.IOSupplier;
import org.junit.jupiter.api.Test;

class ParallelTest {
  @Test
  void callerDoesTheWorkThatNoHelperTakes() throws IOException {
    List<Integer> results =
        Parallel.run(
            List.of(() -> 1, () -> 2, () -> 3),
            3,
            task -> {
              throw new RejectedExecutionException();
            });

    assertThat(results).containsExactly(1, 2, 3);
  }

  @Test
  void failureWaitsForTheOtherTasks() {
    CountDownLatch begun = new CountDownLatch(1);
    AtomicBoolean ended = new AtomicBoolean();
    IOSupplier<Boolean> failing =
        () -> {
          Uninterruptibles.awaitUninterruptibly(begun);
          throw new IOException("unreadable");
        };
    IOSupplier<Boolean> slow =
        () -> {
          begun.countDown();
          Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
          return ended.getAndSet(true);
        };

    assertThatThrownBy(
            () -> Parallel.run(List.of(failing, slow), 2, task -> new Thread(task).start()))
        .hasMessage("unreadable");
    assertThat(ended).isTrue();
  }
}
