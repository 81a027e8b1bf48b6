package org.siglake.http;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.platform.Background;

/**
 * Keeps clients that send slowly from holding on to threads and memory. Thread-safe.
 *
 * <p>A request may keep the server waiting for the timeout, and wins that time back at one second
 * for each {@value #BYTES_PER_SECOND} bytes. When threads or memory run short, one second is all it
 * has.
 */
public final class SlowClients implements AutoCloseable {
  /** How soon a request that has been given up learns of it. */
  static final Duration TICK = Duration.ofMillis(200);

  /** With more requests than this waiting for their clients, threads are short. */
  static final int CROWD = 256;

  private static final int BYTES_PER_SECOND = 8192;
  private static final long SECOND_NANOS = Duration.ofSeconds(1).toNanos();

  private final Duration timeout;
  private final Set<Upload> waiting = ConcurrentHashMap.newKeySet();
  private final Background watch = new Background("slow-clients");

  public SlowClients(Duration timeout) {
    this.timeout = timeout;
    watch.every(TICK, this::look);
  }

  /** Starts to watch one request. If it is given up, the listener hears why, on another thread. */
  public Upload watch(Consumer<SiglakeException> onGivenUp) {
    return new Upload(onGivenUp);
  }

  /**
   * Gives up the requests that have waited a second for their clients.
   *
   * @return whether there are any, whose memory is about to come free
   */
  public boolean shed() {
    boolean any = false;
    for (Upload upload : waiting) {
      if (upload.waitedNanos() >= SECOND_NANOS) {
        any = true;
        upload.giveUp(
            ErrorCode.OVERLOADED.error(
                "The server is busy, and this request's body arrives slowly. Try again."));
      }
    }
    return any;
  }

  @Override
  public void close() {
    watch.close();
  }

  Duration timeout() {
    return timeout;
  }

  SiglakeException tooSlow(String part) {
    return ErrorCode.TOO_SLOW.error(
        "The request's %s did not arrive in time: the server waits %d s (--client-timeout-secs). Send it again.",
        part, timeout.toSeconds());
  }

  private void look() {
    if (waiting.size() > CROWD) {
      shed();
    }
    waiting.stream().filter(Upload::isOverdue).forEach(upload -> upload.giveUp(tooSlow("body")));
  }

  /** One request's body on its way in. Only the time spent waiting for it counts. Thread-safe. */
  public final class Upload {
    private final Consumer<SiglakeException> onGivenUp;
    private long creditNanos = timeout.toNanos();
    private long waitedNanos;
    private long settledAt;
    private boolean isWaiting;
    private @Nullable SiglakeException failure;

    private Upload(Consumer<SiglakeException> onGivenUp) {
      this.onGivenUp = onGivenUp;
    }

    public synchronized void startWaiting() {
      settledAt = System.nanoTime();
      isWaiting = true;
      waiting.add(this);
    }

    public synchronized void received(long bytes) {
      settle();
      creditNanos =
          Math.min(timeout.toNanos(), creditNanos + bytes * (SECOND_NANOS / BYTES_PER_SECOND));
    }

    public synchronized void stopWaiting() {
      settle();
      isWaiting = false;
      waiting.remove(this);
    }

    synchronized Optional<SiglakeException> failure() {
      return Optional.ofNullable(failure);
    }

    private synchronized long waitedNanos() {
      settle();
      return waitedNanos;
    }

    private synchronized boolean isOverdue() {
      settle();
      return creditNanos < 0;
    }

    private void settle() {
      if (isWaiting) {
        long elapsed = System.nanoTime() - settledAt;
        settledAt += elapsed;
        waitedNanos += elapsed;
        creditNanos -= elapsed;
      }
    }

    private void giveUp(SiglakeException reason) {
      synchronized (this) {
        if (failure != null || !isWaiting) {
          return;
        }
        failure = reason;
      }
      onGivenUp.accept(reason);
    }
  }
}
