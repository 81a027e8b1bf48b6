package org.siglake.query.admission;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.Failures;

/** Waiting that ends as soon as the thing is there, and looks up now and then until it is. */
public final class Polling {
  private static final long LOOK_UP_MILLIS = 100;

  private Polling() {}

  /** One round of a loop that holds the monitor. */
  @SuppressWarnings("WaitNotInLoop")
  public static void on(Object monitor) {
    try {
      monitor.wait(LOOK_UP_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw ErrorCode.CANCELLED.error(e, "The server is stopping.");
    }
  }

  /** Returns only once the future is done, unless the look-up throws. */
  public static <T> T result(Future<T> future, Runnable whileWaiting) {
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
