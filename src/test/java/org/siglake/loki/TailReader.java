package org.siglake.loki;

import com.google.common.collect.Lists;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.siglake.testing.TestServer;

/** The client's end of a live tail. */
public final class TailReader implements WebSocket.Listener, AutoCloseable {
  private final List<String> lines = new CopyOnWriteArrayList<>();
  private final AtomicInteger pings = new AtomicInteger();
  private final StringBuilder message = new StringBuilder();
  private volatile String closing = "";
  private WebSocket socket;

  public static TailReader open(String url, String... headers) {
    TailReader reader = new TailReader();
    WebSocket.Builder builder = HttpClient.newHttpClient().newWebSocketBuilder();
    Lists.partition(List.of(headers), 2)
        .forEach(header -> builder.header(header.get(0), header.get(1)));
    reader.socket = builder.buildAsync(URI.create(url.replaceFirst("^http", "ws")), reader).join();
    return reader;
  }

  public List<String> lines() {
    return List.copyOf(lines);
  }

  /** The code and the reason with which the server has closed it, or else empty. */
  public String closing() {
    return closing;
  }

  int pings() {
    return pings.get();
  }

  @Override
  public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
    message.append(part);
    if (last) {
      LokiClient.lines(TestServer.JSON.readTree(message.toString()).get("streams"))
          .forEach(line -> lines.add(line.text()));
      message.setLength(0);
    }
    return WebSocket.Listener.super.onText(from, part, last);
  }

  @Override
  public CompletionStage<?> onPing(WebSocket from, ByteBuffer data) {
    pings.incrementAndGet();
    return WebSocket.Listener.super.onPing(from, data);
  }

  @Override
  public CompletionStage<?> onClose(WebSocket from, int status, String reason) {
    closing = status + " " + reason;
    return null;
  }

  @Override
  public void close() {
    socket.abort();
  }
}
