package org.siglake.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpResponse.BodySubscribers;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;

/** One HTTP port of a server. Waits out a server that is busy. Thread-safe. */
public final class Endpoint {
  /** At the usual second apart, these outlast a restart or a full drain. */
  static final int MAX_ATTEMPTS = 30;

  private static final String IDEMPOTENCY_KEY = "Idempotency-Key";
  private static final BodyHandler<String> TEXT = BodyHandlers.ofString(UTF_8);
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration ANSWER_TIMEOUT = Duration.ofMinutes(1);
  private static final Duration DEFAULT_PAUSE = Duration.ofSeconds(1);
  private static final Duration MAX_PAUSE = Duration.ofMinutes(1);

  private final String url;
  private final String flag;
  private final @Nullable String token;
  private final PrintWriter err;
  private final AtomicBoolean announcedWait = new AtomicBoolean();
  private final Supplier<HttpClient> client;
  private volatile boolean reached;

  /**
   * @param flag the option that gave the URL, for messages
   * @throws IllegalArgumentException if the URL or the token cannot be used in a request
   */
  public Endpoint(String url, String flag, @Nullable String token, PrintWriter err) {
    this.url = (url.contains("://") ? url : "http://" + url).replaceAll("/+$", "");
    this.client = Suppliers.memoize(() -> newClient(!this.url.startsWith("http://")));
    this.flag = flag;
    this.token = token == null || token.isBlank() ? null : token.strip();
    this.err = err;
    if (!isHttpUrl(this.url)) {
      throw new IllegalArgumentException(
          "Invalid value for %s: \"%s\" is not of the form http://HOST:PORT.".formatted(flag, url));
    }
    if (this.token != null && !this.token.matches("[ -~]+")) {
      throw new IllegalArgumentException("Invalid value for --token: use printable ASCII only.");
    }
  }

  Answer get(String path) {
    return send(request(path).GET().build(), TEXT);
  }

  public Answer post(String path, String contentType, byte[] body) {
    return send(posting(path, contentType, body).build(), TEXT);
  }

  /**
   * Posts under a key that makes a repeat harmless, and so also outlasts a lost answer, and the
   * restart of a server that has been reached before.
   */
  Answer postIdempotent(String path, String contentType, byte[] body) {
    HttpRequest request =
        posting(path, contentType, body)
            .header(IDEMPOTENCY_KEY, UUID.randomUUID().toString())
            .timeout(ANSWER_TIMEOUT)
            .build();
    return send(request, TEXT);
  }

  /** For a caller that would rather do without an answer than wait for it. */
  public Answer postOnce(String path, String contentType, byte[] body, Duration timeout) {
    return sendOnce(posting(path, contentType, body).timeout(timeout).build(), TEXT);
  }

  /**
   * Hands on a successful answer of the expected type as it comes. Any other is returned whole.
   *
   * @param chunks runs in another thread, and may end the request with a {@link SiglakeException}
   */
  Answer stream(
      String path, String contentType, byte[] body, String expectedType, Consumer<byte[]> chunks) {
    // Unlike a read from an InputStream, a request that waits for its subscriber can be
    // interrupted.
    BodyHandler<String> handler =
        head ->
            head.statusCode() == 200 && Answer.hasType(head.headers(), expectedType)
                ? BodySubscribers.mapping(
                    BodySubscribers.ofByteArrayConsumer(chunk -> chunk.ifPresent(chunks)),
                    end -> "")
                : TEXT.apply(head);
    return send(posting(path, contentType, body).build(), handler);
  }

  /** The error for an answer that the caller has no use for. */
  public SiglakeException failure(Answer answer) {
    String remedy =
        switch (answer.status()) {
          case 401, 403 -> " Check --token.";
          case 404, 405 -> " Check %s.".formatted(flag);
          case 429, 503 -> " Gave up after %s attempts.".formatted(MAX_ATTEMPTS);
          default -> "";
        };
    return ErrorCode.INTERNAL.error(
        "%s answered %s: %s%s", url, answer.status(), answer.errorMessage(), remedy);
  }

  /** Waits as long as the answer asks before the next attempt. */
  private void pause(Optional<Duration> asked) {
    if (!announcedWait.getAndSet(true)) {
      err.println(url + " is busy or still starting. Waiting for it.");
      err.flush();
    }
    long millis = asked.orElse(DEFAULT_PAUSE).toMillis();
    try {
      TimeUnit.MILLISECONDS.sleep(Math.min(millis, MAX_PAUSE.toMillis()));
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  private HttpRequest.Builder request(String path) {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path));
    return token == null ? request : request.header("Authorization", "Bearer " + token);
  }

  private HttpRequest.Builder posting(String path, String contentType, byte[] body) {
    return request(path).header("Content-Type", contentType).POST(BodyPublishers.ofByteArray(body));
  }

  private Answer send(HttpRequest request, BodyHandler<String> handler) {
    boolean repeatable = request.headers().firstValue(IDEMPOTENCY_KEY).isPresent();
    for (int attempt = 1; attempt < MAX_ATTEMPTS; attempt++) {
      try {
        Answer answer = sendOnce(request, handler);
        if (!answer.isBusy() && !(repeatable && answer.isFromAGateway())) {
          return answer;
        }
        pause(answer.retryAfter());
      } catch (SiglakeException e) {
        if (!repeatable || !reached || !(e.getCause() instanceof IOException)) {
          throw e;
        }
        pause(Optional.empty());
      }
    }
    return sendOnce(request, handler);
  }

  private Answer sendOnce(HttpRequest request, BodyHandler<String> handler) {
    try {
      Answer answer = Answer.of(client.get().send(request, handler));
      reached = true;
      return answer;
    } catch (ConnectException | HttpConnectTimeoutException e) {
      throw ErrorCode.UNAVAILABLE.error(
          e,
          "Cannot connect to %s. Start a server with `siglake serve` and wait until it prints its"
              + " addresses, or name another with %s.",
          url,
          flag);
    } catch (IOException e) {
      reached = true;
      for (Throwable cause : Throwables.getCausalChain(e)) {
        Throwables.throwIfInstanceOf(cause, SiglakeException.class);
      }
      throw ErrorCode.UNAVAILABLE.error(
          e, "The connection to %s broke before the answer was complete: %s.", url, e.getMessage());
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  private SiglakeException interrupted(InterruptedException e) {
    Thread.currentThread().interrupt();
    return ErrorCode.UNAVAILABLE.error(e, "Stopped waiting for %s.", url);
  }

  private static boolean isHttpUrl(String url) {
    try {
      return HttpRequest.newBuilder(URI.create(url)).build().uri().getPort() <= 0xffff;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private static HttpClient newClient(boolean secure) {
    HttpClient.Builder client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT);
    try {
      // The default context would first read the certificate of every authority.
      return secure
          ? client.build()
          : client
              .sslContext(SSLContext.getInstance("TLS"))
              .sslParameters(new SSLParameters())
              .build();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
