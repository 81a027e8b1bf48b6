package org.siglake.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import tools.jackson.databind.JsonNode;

/** A reader of a server's live tail. It reads only when it is asked for an event. */
public final class EventStream implements AutoCloseable {
  /** A stream is never silent, so this many heartbeats in a row stand in for a timeout. */
  private static final int MAX_HEARTBEATS = 20;

  private final BufferedReader lines;

  /** The type of a row's event is empty. */
  public record Event(String type, JsonNode data) {}

  private EventStream(InputStream body) {
    this.lines = new BufferedReader(new InputStreamReader(body, UTF_8));
  }

  public static EventStream open(TestServer server, String query, String... headers) {
    HttpResponse<InputStream> answer =
        TestServer.send(
            "GET",
            server.ingestUrl() + "/api/v1/stream" + query,
            new byte[0],
            BodyHandlers.ofInputStream(),
            headers);
    assertThat(answer.statusCode()).isEqualTo(200);
    assertThat(answer.headers().firstValue("Content-Type")).contains("text/event-stream");
    return new EventStream(answer.body());
  }

  public Event next() throws IOException {
    String type = "";
    for (int heartbeats = 0; heartbeats < MAX_HEARTBEATS; ) {
      String line = requireNonNull(lines.readLine(), "the stream has ended");
      if (line.startsWith("data: ")) {
        return new Event(type, TestServer.JSON.readTree(line.substring("data: ".length())));
      }
      type = line.startsWith("event: ") ? line.substring("event: ".length()) : type;
      heartbeats += line.startsWith(":") ? 1 : 0;
    }
    throw new AssertionError("No event came.");
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
