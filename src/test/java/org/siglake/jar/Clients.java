package org.siglake.jar;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.function.IORunnable;
import org.siglake.platform.Background;

/** Threads that each make one kind of request again and again, and what came of it. Thread-safe. */
final class Clients implements AutoCloseable {
  final AtomicInteger unanswered = new AtomicInteger();
  final List<String> faults = new CopyOnWriteArrayList<>();

  private final List<Background> threads = new CopyOnWriteArrayList<>();

  void every(Duration pause, IORunnable request) {
    threads.add(new Background("client").every(pause, () -> attempt(request)));
  }

  /** A server that is busy, or whose services are away, may say so. */
  static boolean isRefusal(HttpResponse<String> answer) {
    return Set.of(429, 503, 504).contains(answer.statusCode());
  }

  @Override
  public void close() {
    threads.parallelStream().forEach(Background::close);
  }

  private void attempt(IORunnable request) {
    try {
      request.run();
    } catch (IOException | UncheckedIOException e) {
      unanswered.incrementAndGet();
    } catch (RuntimeException | AssertionError e) {
      faults.add(e.toString());
    }
  }
}
