package org.siglake.elastic;

import jakarta.servlet.http.HttpServletRequest;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;

/** The senders that would lose or double rows on Elasticsearch's own answers. */
enum Sender {
  /** Its {@code es} and {@code opensearch} outputs, which look alike on the wire. */
  FLUENT_BIT,
  /** Filebeat and its like. */
  BEAT,
  RSYSLOG,
  /** That of Elastic's JavaScript client, which pino uses. It retries items, and no request. */
  BULK_HELPER,
  /** Another program that sends a request again by itself when it gets a 504. */
  SHIPPER,
  OTHER;

  private static final Pattern FLUENT_BIT_AGENT = Pattern.compile("(?i)fluent-?bit");
  private static final Pattern BEAT_AGENT = Pattern.compile("(?i)^Elastic-[a-z]{1,20}beat/");
  private static final Pattern SHIPPER_AGENT =
      Pattern.compile(
          "(?i)elastic|opensearch|logstash|vector|fluentd|faraday|syslog-ng|opentelemetry|otelcol"
              + "|docappender|telegraf");

  static Sender of(HttpServletRequest request) {
    String agent = request.getHeader(HttpHeaders.USER_AGENT);
    if (agent == null) {
      // It does not name itself, and alone among the shippers sends just what bare libcurl does.
      return MediaType.ALL_VALUE.equals(request.getHeader(HttpHeaders.ACCEPT)) ? RSYSLOG : OTHER;
    }
    if (FLUENT_BIT_AGENT.matcher(agent).find()) {
      return FLUENT_BIT;
    }
    if (BEAT_AGENT.matcher(agent).find()) {
      return BEAT;
    }
    String client = request.getHeader("x-elastic-client-meta");
    if (client != null && client.contains(",js=") && client.contains(",h=bp")) {
      return BULK_HELPER;
    }
    return SHIPPER_AGENT.matcher(agent).find() ? SHIPPER : OTHER;
  }
}
