package org.siglake.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An HTTP client that sends a request piece by piece, to a server that the test has started. */
public final class SlowClient implements AutoCloseable {
  private final Socket socket;

  public SlowClient(String serverUrl, String start) throws IOException {
    URI server = URI.create(serverUrl);
    socket = new Socket(server.getHost(), server.getPort());
    socket.setSoTimeout(60_000);
    send(start);
  }

  /** The start of a request, without the empty line that ends its headers. */
  public static String post(String path, String... headers) {
    return "POST "
        + path
        + " HTTP/1.1\r\nHost: localhost\r\n"
        + Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining());
  }

  public void send(String piece) throws IOException {
    socket.getOutputStream().write(piece.getBytes(ISO_8859_1));
  }

  public boolean hasAnswer() throws IOException {
    return socket.getInputStream().available() > 0;
  }

  /** All that the server says before it hangs up. */
  public String answer() throws IOException {
    ByteArrayOutputStream answer = new ByteArrayOutputStream();
    try {
      socket.getInputStream().transferTo(answer);
    } catch (SocketException reset) {
      // A server that closes with bytes unread resets the connection, after its answer.
      assertThat(answer.size()).as("%s", reset).isPositive();
    }
    return answer.toString(UTF_8);
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
