package org.siglake.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import com.google.common.hash.Hashing;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;
import org.springframework.web.util.UriComponentsBuilder;
import tools.jackson.databind.json.JsonMapper;

/** An Alertmanager or a webhook. Thread-safe. */
final class Receiver {
  /** An Alertmanager resolves an alert that it has not been told of for this long. */
  private static final Duration EXPIRY = Duration.ofMinutes(10);

  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  /** An alert in the form that Alertmanager takes, and gives to its own webhooks. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Notice(
      AlertEvent.Status status,
      Map<String, String> labels,
      Map<String, String> annotations,
      Instant startsAt,
      @Nullable Instant endsAt,
      String fingerprint) {}

  record Message(String version, AlertEvent.Status status, List<Notice> alerts) {}

  private final boolean alertmanager;
  private final URI url;
  private final RestClient client;
  private final Semaphore probe = new Semaphore(1);
  private volatile boolean silent;

  private Receiver(boolean alertmanager, URI given) {
    UriComponentsBuilder address = UriComponentsBuilder.fromUri(given).userInfo(null);
    this.alertmanager = alertmanager;
    this.url = (alertmanager ? address.path("/api/v2/alerts") : address).build(true).toUri();
    SimpleClientHttpRequestFactory connections = new SimpleClientHttpRequestFactory();
    connections.setConnectTimeout(TIMEOUT);
    connections.setReadTimeout(TIMEOUT);
    this.client =
        RestClient.builder()
            .requestFactory(connections)
            .defaultHeaders(
                headers -> {
                  headers.setContentType(MediaType.APPLICATION_JSON);
                  Optional.ofNullable(given.getUserInfo())
                      .map(user -> Base64.getEncoder().encodeToString(user.getBytes(UTF_8)))
                      .ifPresent(headers::setBasicAuth);
                })
            .build();
  }

  static List<Receiver> of(AlertSettings settings) {
    return Stream.concat(
            settings.alertmanagers().stream().map(url -> new Receiver(true, url)),
            settings.webhooks().stream().map(url -> new Receiver(false, url)))
        .toList();
  }

  /** The same on each server. A webhook's URL is often a secret, so it is not stored. */
  String key() {
    return Hashing.sha256().hashString(url.toString(), UTF_8).toString().substring(0, 16);
  }

  /** Whether it forgets a firing alert that is not sent again and again. */
  boolean needsReminders() {
    return alertmanager;
  }

  /** Throws unless the receiver has taken them all. The error does not quote the URL. */
  void send(List<AlertEvent> events, Instant now) {
    // While it hangs, only one rule at a time waits for it, and the others go on.
    boolean probes = silent;
    if (probes && !probe.tryAcquire()) {
      throw ErrorCode.UNAVAILABLE.error("The %s does not answer.", this);
    }
    try {
      post(events, now);
    } finally {
      probe.release(probes ? 1 : 0);
    }
  }

  private void post(List<AlertEvent> events, Instant now) {
    List<Notice> notices = events.stream().map(event -> notice(event, now)).toList();
    boolean anyFires =
        notices.stream().anyMatch(notice -> notice.status == AlertEvent.Status.FIRING);
    Object body =
        alertmanager
            ? notices
            : new Message(
                "4", anyFires ? AlertEvent.Status.FIRING : AlertEvent.Status.RESOLVED, notices);
    HttpStatusCode status;
    try {
      status =
          client
              .post()
              .uri(url)
              .body(JsonMapper.shared().writeValueAsBytes(body))
              .exchangeForRequiredValue((request, response) -> response.getStatusCode());
      silent = false;
    } catch (RestClientException e) {
      silent = true;
      throw ErrorCode.UNAVAILABLE.error(
          "The %s does not answer (%s).",
          this, Throwables.getRootCause(e).getClass().getSimpleName());
    }
    if (!status.is2xxSuccessful()) {
      throw ErrorCode.UNAVAILABLE.error("The %s answered %d.", this, status.value());
    }
  }

  private Notice notice(AlertEvent event, Instant now) {
    Alert alert = event.alert();
    Instant start = requireNonNull(alert.firedAt());
    Instant end =
        event.status() == AlertEvent.Status.RESOLVED
            ? Comparators.max(start, event.time())
            : alertmanager ? now.plus(EXPIRY) : null;
    String fingerprint =
        Hashing.farmHashFingerprint64()
            .hashBytes(JsonMapper.shared().writeValueAsBytes(alert.labels()))
            .toString();
    return new Notice(event.status(), alert.labels(), alert.annotations(), start, end, fingerprint);
  }

  @Override
  public String toString() {
    return alertmanager ? "Alertmanager" : "webhook";
  }
}
