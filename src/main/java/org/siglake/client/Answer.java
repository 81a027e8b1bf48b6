package org.siglake.client;

import java.net.http.HttpHeaders;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** What a server said to a request. */
public record Answer(int status, String body, HttpHeaders headers) {
  private static final int MAX_QUOTED_CHARS = 200;

  static Answer of(HttpResponse<String> response) {
    return new Answer(response.statusCode(), response.body(), response.headers());
  }

  static boolean hasType(HttpHeaders headers, String mediaType) {
    return headers.firstValue("Content-Type").orElse("").startsWith(mediaType);
  }

  boolean hasType(String mediaType) {
    return hasType(headers, mediaType);
  }

  Optional<Duration> retryAfter() {
    return headers
        .firstValue("Retry-After")
        .filter(value -> value.matches("\\d{1,9}"))
        .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)));
  }

  /** Whether a proxy has lost the server or its answer. */
  public boolean isFromAGateway() {
    return status == 502 || status == 504;
  }

  public boolean isBusy() {
    return status == 429 || status == 503;
  }

  /** The body, or a missing node if it is not JSON, as when a proxy answers. */
  JsonNode json() {
    try {
      return JsonMapper.shared().readTree(body);
    } catch (JacksonException e) {
      return MissingNode.getInstance();
    }
  }

  /** The message of an error in Siglake's shape or in Elasticsearch's, else the body's start. */
  public String errorMessage() {
    JsonNode error = json().path("error");
    JsonNode message = error.isObject() ? error.path("reason") : error;
    if (message.isString()) {
      return Terminal.escape(message.asString());
    }
    String start = body.substring(0, Math.min(body.length(), MAX_QUOTED_CHARS)).strip();
    return start.isEmpty() ? "(no message)" : Terminal.escape(start);
  }
}
