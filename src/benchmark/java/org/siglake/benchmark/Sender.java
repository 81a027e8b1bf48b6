package org.siglake.benchmark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Posts bodies in order over a few connections, in the same way to every system. Thread-safe. */
final class Sender {
  static final int CONNECTIONS = 4;

  private static final int MAX_ATTEMPTS = 300;

  private final URI address;
  private final BodyFormat format;

  Sender(URI address, BodyFormat format) {
    this.address = address;
    this.format = format;
  }

  void send(List<Path> bodies) {
    start(bodies, Duration.ZERO).join();
  }

  /** Sends no body before its turn, which comes one interval after that of the one before. */
  CompletableFuture<Void> start(List<Path> bodies, Duration interval) {
    AtomicInteger next = new AtomicInteger();
    long start = System.nanoTime();
    Runnable connection =
        () -> {
          try {
            for (int i = next.getAndIncrement(); i < bodies.size(); i = next.getAndIncrement()) {
              Waiting.untilNanoTime(start + i * interval.toNanos());
              requireTaken(post(bodies.get(i)));
            }
          } finally {
            // After a failure, the other connections stop too.
            next.set(bodies.size());
          }
        };
    return CompletableFuture.allOf(
        Stream.generate(
                () -> CompletableFuture.runAsync(connection, run -> new Thread(run).start()))
            .limit(CONNECTIONS)
            .toArray(CompletableFuture[]::new));
  }

  /** Tries again for as long as the server asks for that. */
  Http.Response post(Path file) {
    try {
      byte[] body = Files.readAllBytes(file);
      for (int attempt = 1; ; attempt++) {
        Http.Response response = Http.post(address, format.contentType(), body);
        if ((response.status() != 429 && response.status() != 503) || attempt == MAX_ATTEMPTS) {
          return response;
        }
        Waiting.untilNanoTime(System.nanoTime() + response.retryAfter().toNanos());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void requireTaken(Http.Response response) {
    if (!format.tookEveryRow(response.ok().body())) {
      throw response.failure();
    }
  }
}
