package org.siglake.http;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.apache.coyote.ActionCode;
import org.apache.coyote.BadRequestException;
import org.apache.coyote.InputBuffer;
import org.apache.coyote.Request;
import org.apache.tomcat.util.net.ApplicationBufferHandler;
import org.apache.tomcat.util.net.SocketWrapperBase;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.springframework.http.HttpHeaders;

/**
 * Reads the bodies of one connection's requests for as long as {@link SlowClients} allows. A body
 * that is given up fails with a {@link SiglakeException}, so that its route says why. Not
 * thread-safe.
 */
final class PacedBody implements InputBuffer {
  /** A client that is still sending hears a refusal only if we read the rest of its body. */
  private static final int MAX_DISCARDED_BYTES = 256 * 1024 * 1024;

  private final Request request;
  private final InputBuffer in;
  private final Supplier<SocketWrapperBase<?>> sockets;
  private final SlowClients slowClients;
  private final BodyMemory memory;
  private SlowClients.@Nullable Upload upload;
  private long heldBytes;

  PacedBody(
      Request request,
      Supplier<SocketWrapperBase<?>> sockets,
      SlowClients slowClients,
      BodyMemory memory) {
    this.memory = memory;
    this.request = request;
    this.in = request.getInputBuffer();
    this.sockets = sockets;
    this.slowClients = slowClients;
  }

  @Override
  public int doRead(ApplicationBufferHandler target) throws IOException {
    int read = readInTime(target);
    long before = heldBytes;
    heldBytes += Math.max(read, 0);
    if (!memory.resize(before, heldBytes)) {
      slowClients.shed();
      throw ErrorCode.OVERLOADED.error(
          "Other requests with large bodies are using the server's memory. Try again.");
    }
    return read;
  }

  @Override
  public int available() {
    return in.available();
  }

  /**
   * Reads what the route has left, or else has the connection closed. Tomcat would wait for ever.
   */
  void discardRest() {
    release();
    try {
      Discarded target = new Discarded();
      for (long bytes = 0; bytes < MAX_DISCARDED_BYTES; ) {
        int read = readInTime(target);
        if (read < 0) {
          return;
        }
        bytes += read;
      }
      request.action(ActionCode.DISABLE_SWALLOW_INPUT, null);
    } catch (IOException | SiglakeException e) {
      request.action(ActionCode.DISABLE_SWALLOW_INPUT, null);
    }
  }

  void endRequest() {
    upload = null;
    release();
  }

  private void release() {
    memory.resize(heldBytes, 0);
    heldBytes = 0;
  }

  private int readInTime(ApplicationBufferHandler target) throws IOException {
    SocketWrapperBase<?> socket = sockets.get();
    if (upload == null) {
      // One read may go on through any number of bytes of a chunk's header.
      upload = slowClients.watch(reason -> socket.setReadTimeout(1));
    }
    long usualTimeout = socket.getReadTimeout();
    try {
      // Nothing can wake a read, so it waits a little at a time.
      socket.setReadTimeout(SlowClients.TICK.toMillis());
      return read(target, upload);
    } finally {
      socket.setReadTimeout(usualTimeout);
    }
  }

  private int read(ApplicationBufferHandler target, SlowClients.Upload body) throws IOException {
    body.startWaiting();
    try {
      while (body.failure().isEmpty()) {
        try {
          int read = in.doRead(target);
          body.received(Math.max(read, 0));
          return read;
        } catch (SocketTimeoutException e) {
          body.received(0);
        } catch (BadRequestException e) {
          throw ErrorCode.INVALID_INPUT.error(e, "Cannot read the body: " + e.getMessage());
        }
      }
    } finally {
      body.stopWaiting();
    }
    if (!request.getResponse().isCommitted()) {
      request.getResponse().setHeader(HttpHeaders.CONNECTION, "close");
    }
    throw body.failure().orElseThrow();
  }

  private static final class Discarded implements ApplicationBufferHandler {
    private ByteBuffer buffer = EMPTY_BUFFER;

    @Override
    public void setByteBuffer(ByteBuffer next) {
      buffer = next;
    }

    @Override
    public ByteBuffer getByteBuffer() {
      return buffer;
    }

    @Override
    public void expand(int size) {}
  }
}
