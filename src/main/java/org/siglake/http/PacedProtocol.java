package org.siglake.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import org.apache.coyote.Processor;
import org.apache.coyote.http11.Http11NioProtocol;
import org.apache.coyote.http11.Http11Processor;
import org.apache.tomcat.util.net.AbstractEndpoint.Handler.SocketState;
import org.apache.tomcat.util.net.SocketEvent;
import org.apache.tomcat.util.net.SocketWrapperBase;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/**
 * Tomcat's HTTP, held to the rules of {@link SlowClients}. Tomcat's own timeouts start anew with
 * each byte, and end a request without a word. It is public because Tomcat creates it by name.
 */
public final class PacedProtocol extends Http11NioProtocol {
  private @Nullable SlowClients slowClients;
  private @Nullable BodyMemory memory;
  private HttpStatus lateHeaders = HttpStatus.REQUEST_TIMEOUT;

  void pace(SlowClients rules, BodyMemory bodies) {
    memory = bodies;
    slowClients = rules;
  }

  /** Shippers drop their rows on 408. The one status that they all retry is 429. */
  void serveShippers() {
    lateHeaders = HttpStatus.TOO_MANY_REQUESTS;
  }

  @Override
  protected Processor createProcessor() {
    return new PacedProcessor(this, requireNonNull(slowClients), requireNonNull(memory));
  }

  /** Between the pieces of a request's headers it stays with its socket, and holds no thread. */
  private static final class PacedProcessor extends Http11Processor {
    private final SlowClients slowClients;
    private final HttpStatus lateHeaders;

    PacedProcessor(PacedProtocol protocol, SlowClients slowClients, BodyMemory memory) {
      super(protocol, protocol.getAdapter());
      this.slowClients = slowClients;
      this.lateHeaders = protocol.lateHeaders;
      request.setInputBuffer(new PacedBody(request, this::getSocketWrapper, slowClients, memory));
    }

    @Override
    public SocketState process(SocketWrapperBase<?> socket, SocketEvent event) throws IOException {
      if (event == SocketEvent.ERROR
          && !isAsync()
          && socket.getError() instanceof SocketTimeoutException) {
        return refuseHeaders(socket);
      }
      SocketState state = super.process(socket, event);
      if (state == SocketState.LONG && !isAsync() && event == SocketEvent.OPEN_READ) {
        long leftMillis =
            slowClients
                .timeout()
                .minusNanos(System.nanoTime() - request.getStartTimeNanos())
                .toMillis();
        if (leftMillis <= 0) {
          return refuseHeaders(socket);
        }
        socket.setReadTimeout(leftMillis);
      }
      return state;
    }

    private SocketState refuseHeaders(SocketWrapperBase<?> socket) throws IOException {
      String body =
          "{\"error\":\"%s\",\"code\":%s}"
              .formatted(slowClients.tooSlow("headers").getMessage(), lateHeaders.value());
      String answer =
          String.join(
              "\r\n",
              "HTTP/1.1 " + lateHeaders.value() + " " + lateHeaders.getReasonPhrase(),
              "Content-Type: application/json",
              "Content-Length: " + body.length(),
              "Connection: close",
              "",
              body);
      socket.write(false, ByteBuffer.wrap(answer.getBytes(US_ASCII)));
      socket.flush(false);
      return SocketState.CLOSED;
    }
  }
}
