package org.siglake.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.regex.Pattern;

/** Blocking requests on kept-alive connections, which cost less CPU than {@code HttpClient}'s. */
final class Http {
  private static final Duration TIMEOUT = Duration.ofMinutes(5);

  private Http() {}

  record Response(URI address, int status, Duration retryAfter, byte[] body) {
    Response ok() {
      if (status != HttpURLConnection.HTTP_OK && status != HttpURLConnection.HTTP_NO_CONTENT) {
        throw failure();
      }
      return this;
    }

    String text() {
      return new String(body, UTF_8);
    }

    /** The sum over all the series of a metric, in an answer in Prometheus's format. */
    double metric(String name) {
      return Pattern.compile("(?m)^" + name + "(?:\\{.*})? (\\S+)$")
          .matcher(ok().text())
          .results()
          .mapToDouble(series -> Double.parseDouble(series.group(1)))
          .reduce(Double::sum)
          .orElseThrow(() -> new IllegalStateException(address + " has no metric " + name));
    }

    IllegalStateException failure() {
      return new IllegalStateException("%s answered %s: %.500s".formatted(address, status, text()));
    }
  }

  static Response get(URI address) {
    try {
      return response(address, open(address));
    } catch (IOException e) {
      throw new UncheckedIOException("No answer from " + address, e);
    }
  }

  static Response post(URI address, String contentType, byte[] body) {
    try {
      return response(address, send(address, contentType, body));
    } catch (IOException e) {
      throw new UncheckedIOException("No answer from " + address, e);
    }
  }

  /** Counts the lines and the bytes of an answer, and keeps none of it. */
  static Export download(URI address, String contentType, byte[] body) {
    long start = System.nanoTime();
    try (InputStream in = send(address, contentType, body).getInputStream()) {
      byte[] buffer = new byte[1 << 16];
      long lines = 0;
      long bytes = 0;
      for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
        bytes += read;
        for (int i = 0; i < read; i++) {
          lines += buffer[i] == '\n' ? 1 : 0;
        }
      }
      return new Export(lines, bytes, (System.nanoTime() - start) / 1e9);
    } catch (IOException e) {
      throw new UncheckedIOException("No whole answer from " + address, e);
    }
  }

  private static HttpURLConnection send(URI address, String contentType, byte[] body)
      throws IOException {
    HttpURLConnection connection = open(address);
    connection.setRequestProperty("Content-Type", contentType);
    connection.setDoOutput(true);
    connection.setFixedLengthStreamingMode(body.length);
    try (OutputStream out = connection.getOutputStream()) {
      out.write(body);
    }
    return connection;
  }

  private static HttpURLConnection open(URI address) throws IOException {
    HttpURLConnection connection =
        (HttpURLConnection) address.toURL().openConnection(Proxy.NO_PROXY);
    connection.setInstanceFollowRedirects(false);
    connection.setRequestProperty("Accept", "*/*");
    connection.setConnectTimeout((int) TIMEOUT.toMillis());
    connection.setReadTimeout((int) TIMEOUT.toMillis());
    return connection;
  }

  private static Response response(URI address, HttpURLConnection connection) throws IOException {
    int status = connection.getResponseCode();
    Duration retryAfter = Duration.ofSeconds(connection.getHeaderFieldInt("Retry-After", 1));
    try (InputStream in =
        status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
      return new Response(
          address, status, retryAfter, in == null ? new byte[0] : in.readAllBytes());
    }
  }
}
