package org.siglake.query;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.Failures;
import org.siglake.errors.SiglakeException;

/** Waiting that ends as soon as the thing is there, and looks up now and then until it is. */
final class Waits {
  private static final long LOOK_UP_MILLIS = 100;

  private Waits() {}

  /** One round of a loop that holds the monitor. */
  @SuppressWarnings("WaitNotInLoop")
  static void on(Object monitor) {
    try {
      monitor.wait(LOOK_UP_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SiglakeException(ErrorCode.CANCELLED, "The server is stopping.", e);
    }
  }

  /** Returns only once the future is done, unless the look-up throws. */
  static <T> T result(Future<T> future, Runnable whileWaiting) {
    while (true) {
      try {
        return requireNonNull(
            Uninterruptibles.getUninterruptibly(future, LOOK_UP_MILLIS, TimeUnit.MILLISECONDS));
      } catch (TimeoutException notYet) {
        whileWaiting.run();
      } catch (ExecutionException e) {
        throw Failures.explain(e);
      }
    }
  }
}
