package org.siglake.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/** Passes TCP connections on to a server, until a test breaks the link. Thread-safe. */
public final class Relay implements AutoCloseable {
  /** What becomes of the bytes. */
  public enum Link {
    OPEN,
    /** Connections are dropped, as by a server that has died. */
    CUT,
    /** Bytes vanish and nobody is told, as in a network partition. */
    SILENT
  }

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final AtomicLong bytesUntilCut = new AtomicLong(Long.MAX_VALUE);
  private final URI server;
  private volatile Link link = Link.OPEN;

  Relay(URI server) throws IOException {
    this.server = server;
    threads.execute(this::accept);
  }

  String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  public void set(Link next) {
    Link previous = link;
    link = next;
    if (next == Link.CUT || previous == Link.SILENT) {
      sockets.forEach(this::drop);
    }
  }

  /** Cuts the link in the middle of a transfer. */
  public void cutAfter(long bytes) {
    bytesUntilCut.set(bytes);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    set(Link.CUT);
    threads.shutdown();
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        Socket client = listener.accept();
        if (link == Link.CUT) {
          drop(client);
        } else {
          Socket upstream = new Socket(server.getHost(), server.getPort());
          sockets.addAll(List.of(client, upstream));
          threads.execute(() -> pass(client, upstream));
          threads.execute(() -> pass(upstream, client));
        }
      } catch (IOException closed) {
        return;
      }
    }
  }

  private void pass(Socket from, Socket to) {
    byte[] bytes = new byte[16 * 1024];
    try {
      to.setTcpNoDelay(true);
      InputStream in = from.getInputStream();
      for (int count = in.read(bytes); count >= 0; count = in.read(bytes)) {
        if (bytesUntilCut.addAndGet(-count) < 0) {
          bytesUntilCut.set(Long.MAX_VALUE);
          set(Link.CUT);
        }
        if (link == Link.OPEN) {
          to.getOutputStream().write(bytes, 0, count);
        }
      }
    } catch (IOException dropped) {
      // The other direction has ended.
    } finally {
      drop(from);
      drop(to);
    }
  }

  private void drop(Socket socket) {
    sockets.remove(socket);
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
