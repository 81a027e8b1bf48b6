package org.siglake.security;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.siglake.errors.ErrorCode;
import org.springframework.http.HttpRequest;
import org.springframework.http.client.ClientHttpRequestExecution;
import org.springframework.http.client.ClientHttpRequestInterceptor;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.client.RestOperations;
import org.springframework.web.client.RestTemplate;

/**
 * Limits how often the issuer is asked, since anybody can make up a token with an unknown key id.
 * Keys that are known need no request, and each request that is made renews them. Thread-safe.
 */
final class IssuerRequests implements ClientHttpRequestInterceptor {
  private static final int BURST = 10;
  private static final Duration INTERVAL = Duration.ofSeconds(5);
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private final Clock clock;
  private double allowance = BURST;
  private Instant counted;

  IssuerRequests(Clock clock) {
    this.clock = clock;
    this.counted = clock.instant();
  }

  @SuppressWarnings({"deprecation", "removal"}) // Spring Security takes no other client.
  RestOperations client() {
    SimpleClientHttpRequestFactory connections = new SimpleClientHttpRequestFactory();
    connections.setConnectTimeout(TIMEOUT);
    connections.setReadTimeout(TIMEOUT);
    RestTemplate client = new RestTemplate(connections);
    client.setInterceptors(List.of(this));
    return client;
  }

  @Override
  public ClientHttpResponse intercept(
      HttpRequest request, byte[] body, ClientHttpRequestExecution execution) throws IOException {
    if (!mayAsk()) {
      throw ErrorCode.UNAVAILABLE.error(
          "The token's key is not known, and the issuer was asked for its keys a moment ago. Try again.");
    }
    return execution.execute(request, body);
  }

  private synchronized boolean mayAsk() {
    Instant now = clock.instant();
    double earned = (double) Duration.between(counted, now).abs().toNanos() / INTERVAL.toNanos();
    counted = now;
    allowance = Math.min(BURST, allowance + earned);
    if (allowance < 1) {
      return false;
    }
    allowance--;
    return true;
  }
}
