package org.siglake.sql.trino;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Trino's client protocol: POST a statement, GET each next page, and DELETE it to stop early. These
 * three calls do not warrant its library's own HTTP and JSON stacks. Thread-safe.
 */
public final class TrinoClient {
  private static final Logger LOG = LoggerFactory.getLogger(TrinoClient.class);

  /** Trino answers each call within seconds, with an empty page if need be. */
  private static final Duration CALL_TIMEOUT = Duration.ofMinutes(1);

  private static final Duration WATCH = Duration.ofMillis(100);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);

  /** The protocol has a client send the same request again, after a moment. */
  private static final Set<Integer> RETRIED = Set.of(502, 503, 504);

  private static final int MAX_RETRIES = 100;

  private final URI url;
  private final String catalog;
  private final String user;
  private final Optional<String> authorization;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** What Trino has read and spilled for a query. */
  public record Run(long rowsRead, long bytesRead, long bytesSpilled) {}

  /** The catalog is Trino's name for the one that holds Siglake's tables. */
  public TrinoClient(String url, String catalog, String user, @Nullable String password) {
    this.authorization =
        Optional.ofNullable(password)
            .map(secret -> "Basic " + HttpHeaders.encodeBasicAuth(user, secret, UTF_8));
    this.url = URI.create(url);
    this.catalog = catalog;
    this.user = user;
  }

  public String catalog() {
    return catalog;
  }

  /**
   * Runs a statement, and hands over each of its first rows in the values of JSON.
   *
   * @param checkpoint throws if the query must stop
   */
  public Run run(
      String sql, long maxRows, Runnable checkpoint, Consumer<List<@Nullable Object>> rows) {
    JsonNode page = call(request("/v1/statement").POST(BodyPublishers.ofString(sql)), checkpoint);
    long left = maxRows;
    try {
      while (true) {
        if (page.has("error")) {
          throw failure(page.get("error"));
        }
        for (JsonNode row : page.path("data")) {
          if (left-- > 0) {
            rows.accept(TrinoValues.row(row, page.get("columns")));
          }
        }
        if (left <= 0 || !page.has("nextUri")) {
          JsonNode stats = page.path("stats");
          return new Run(
              stats.path("processedRows").asLong(0),
              stats.path("physicalInputBytes").asLong(0),
              stats.path("spilledBytes").asLong(0));
        }
        page = call(next(page), checkpoint);
      }
    } finally {
      if (page.has("nextUri")) {
        stop(page);
      }
    }
  }

  /**
   * If this fails, Trino ends the query by itself once it has missed its client for long enough.
   */
  private void stop(JsonNode page) {
    http.sendAsync(next(page).DELETE().timeout(STOP_TIMEOUT).build(), BodyHandlers.discarding())
        .handle(
            (answer, failure) -> {
              if (failure != null) {
                LOG.warn("Cannot stop query {} on Trino", page.path("id"), failure);
              }
              return answer;
            })
        .join();
  }

  /** By its path alone, as Trino may know itself by a name that does not resolve here. */
  private HttpRequest.Builder next(JsonNode page) {
    return request(URI.create(page.get("nextUri").asString()).getRawPath());
  }

  private HttpRequest.Builder request(String path) {
    HttpRequest.Builder request = HttpRequest.newBuilder(url.resolve(path));
    authorization.ifPresent(value -> request.header(HttpHeaders.AUTHORIZATION, value));
    return request
        .timeout(CALL_TIMEOUT)
        .header("X-Trino-User", user)
        .header("X-Trino-Source", "siglake")
        .header("X-Trino-Time-Zone", "UTC")
        // Without it, Trino rounds times to milliseconds.
        .header("X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME");
  }

  private JsonNode call(HttpRequest.Builder request, Runnable checkpoint) {
    try {
      HttpResponse<byte[]> answer = send(request.build(), checkpoint);
      for (int retry = 0; retry < MAX_RETRIES && RETRIED.contains(answer.statusCode()); retry++) {
        LockSupport.parkNanos(WATCH.toNanos());
        answer = send(request.build(), checkpoint);
      }
      if (answer.statusCode() != 200) {
        throw unavailable("it answered with the status " + answer.statusCode());
      }
      JsonNode page = JsonMapper.shared().readTree(answer.body());
      if (!page.has("stats")) {
        throw unavailable("its answer is not Trino's");
      }
      return page;
    } catch (JacksonException e) {
      throw unavailable("its answer is not JSON");
    } catch (ExecutionException e) {
      LOG.warn("Cannot reach Trino at {}: {}", url, String.valueOf(e.getCause()));
      throw unavailable("it did not answer");
    }
  }

  private HttpResponse<byte[]> send(HttpRequest request, Runnable checkpoint)
      throws ExecutionException {
    CompletableFuture<HttpResponse<byte[]>> pending =
        http.sendAsync(request, BodyHandlers.ofByteArray());
    try {
      return await(pending, checkpoint);
    } finally {
      pending.cancel(true);
    }
  }

  private static HttpResponse<byte[]> await(
      CompletableFuture<HttpResponse<byte[]>> pending, Runnable checkpoint)
      throws ExecutionException {
    while (true) {
      try {
        HttpResponse<byte[]> result =
            requireNonNull(Uninterruptibles.getUninterruptibly(pending, WATCH));
        checkpoint.run();
        return result;
      } catch (TimeoutException notYet) {
        checkpoint.run();
      }
    }
  }

  private static SiglakeException failure(JsonNode error) {
    // The place is one in our SQL, and not in the caller's.
    String message = error.path("message").asString("").replaceFirst("^line \\d+:\\d+: ", "");
    if (!error.path("errorType").asString("").equals("USER_ERROR")) {
      LOG.warn("Trino failed with {}: {}", error.path("errorName"), message);
      return unavailable("it failed with " + error.path("errorName").asString("an error"));
    }
    return SiglakeException.invalid(
        message.startsWith(TrinoSql.REFUSAL) ? message : TrinoSql.refusal(message));
  }

  private static SiglakeException unavailable(String cause) {
    return ErrorCode.UNAVAILABLE.error(
        "Cannot run the query on Trino: %s. Check Trino and --trino-url, and submit it again.",
        cause);
  }
}
