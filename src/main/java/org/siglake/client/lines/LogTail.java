package org.siglake.client.lines;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.siglake.client.format.Counts;
import tools.jackson.databind.JsonNode;

/** Prints rows as they arrive, until it is interrupted or nobody reads them. */
public record LogTail(LogServer server, LinePrinter printer, String index, String search) {
  private static final String PATH = "/api/v1/tail";
  private static final Duration PAUSE = Duration.ofSeconds(1);

  /** The most that the server lets wait. */
  public static final int MAX_ROWS = 50_000;

  /** Starts with so many of the newest rows. */
  public void follow(int recent) throws InterruptedException {
    JsonNode page = server.ask(PATH, Map.of("index", index, "search", search, "limit", recent));
    while (print(page)) {
      TimeUnit.MILLISECONDS.sleep(page.path("more").asBoolean(false) ? 0 : PAUSE.toMillis());
      page = after(page.path("cursor").asString());
    }
  }

  private JsonNode after(String cursor) throws InterruptedException {
    Map<String, Object> request =
        Map.of("index", index, "search", search, "cursor", cursor, "limit", MAX_ROWS);
    Optional<JsonNode> page = server.tryAsk(PATH, request);
    if (page.isEmpty() && !Thread.currentThread().isInterrupted()) {
      server.say("The server is away or busy. Trying again until it answers.");
    }
    while (page.isEmpty()) {
      TimeUnit.MILLISECONDS.sleep(PAUSE.toMillis());
      page = server.tryAsk(PATH, request);
      page.ifPresent(answer -> server.say("Going on from the last row."));
    }
    return page.get();
  }

  private boolean print(JsonNode page) {
    server.warn(page.path("warnings"));
    long skipped = page.path("skipped").asLong(0);
    if (skipped > 0) {
      server.say(
          "Skipped %s, to catch up. A narrower search has fewer."
              .formatted(Counts.count(skipped, "row")));
    }
    page.path("rows").forEach(row -> printer.print(row, ':'));
    return printer.flush();
  }
}
