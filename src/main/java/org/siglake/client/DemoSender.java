package org.siglake.client;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import org.siglake.client.demo.Shop;
import org.siglake.client.demo.Telemetry;

/** Sends the logs and traces of a made-up shop by OTLP, as its collector would. Not thread-safe. */
public final class DemoSender {
  private static final Duration HISTORY = Duration.ofMinutes(90);
  private static final Duration BATCH = Duration.ofMinutes(10);

  /** Longer than any visit takes, so that no row lies in the future. */
  private static final Duration DELAY = Duration.ofSeconds(4);

  private final Endpoint ingest;
  private final Clock clock;
  private final Shop shop;
  private Instant sentUntil;

  public DemoSender(Endpoint ingest, Clock clock) {
    this.ingest = ingest;
    this.clock = clock;
    Instant present = present();
    this.shop = new Shop(present);
    this.sentUntil = present.minus(HISTORY);
  }

  /** Sends what has happened since the last call. For the first, that is the shop's history. */
  public void catchUp() {
    Instant present = present();
    while (sentUntil.isBefore(present)) {
      Instant end = Collections.min(List.of(sentUntil.plus(BATCH), present));
      Telemetry telemetry = shop.between(sentUntil, end);
      send("/v1/traces", telemetry.tracesRequest());
      send("/v1/logs", telemetry.logsRequest());
      sentUntil = end;
    }
  }

  private Instant present() {
    return clock.instant().minus(DELAY).truncatedTo(ChronoUnit.SECONDS);
  }

  private void send(String path, byte[] request) {
    if (request.length > 0) {
      Answer answer = ingest.post(path, "application/x-protobuf", request);
      if (answer.status() != 200) {
        throw ingest.failure(answer);
      }
    }
  }
}
