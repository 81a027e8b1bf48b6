package org.siglake.tail;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.siglake.bytes.ByteBuilder;
import org.siglake.mapping.IndexId;
import org.siglake.tail.Mailbox.Events;
import org.siglake.tenancy.TenantId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One open stream. It writes only what its socket takes at once, on a thread that all readers
 * share. Thread-safe. Its lock keeps a write from outlasting the request, whose objects Tomcat uses
 * again.
 */
final class TailReader implements WriteListener, AsyncListener {
  private static final Logger LOG = LoggerFactory.getLogger(TailReader.class);

  final Subscription subscription;
  final Mailbox mailbox;
  private final LiveTail tail;
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private @Nullable AsyncContext exchange;

  /**
   * What a reader has asked for.
   *
   * @param admission throws once the reader's token no longer holds
   */
  record Subscription(TenantId tenant, Predicate<IndexId> indexes, Runnable admission) {}

  TailReader(Subscription subscription, Mailbox mailbox, LiveTail tail) {
    this.subscription = subscription;
    this.mailbox = mailbox;
    this.tail = tail;
  }

  synchronized void start(AsyncContext started) throws IOException {
    exchange = started;
    started.setTimeout(0);
    started.addListener(this);
    started.getResponse().getOutputStream().setWriteListener(this);
  }

  void wake() {
    if (scheduled.compareAndSet(false, true)) {
      tail.schedule(this::send);
    }
  }

  /** Ends the stream, with a last word if the socket takes it. */
  synchronized void end(String reason) {
    try {
      if (exchange != null && exchange.getResponse().getOutputStream().isReady()) {
        byte[] text = reason.getBytes(UTF_8);
        ByteBuilder event =
            new ByteBuilder()
                .append("event: end\ndata: {\"reason\":")
                .appendJsonString(text, 0, text.length)
                .append("}\n\n");
        exchange.getResponse().getOutputStream().write(event.array(), 0, event.length());
      }
    } catch (IOException | IllegalStateException e) {
      LOG.debug("A reader has left", e);
    }
    close();
  }

  @Override
  public void onWritePossible() {
    wake();
  }

  @Override
  public void onError(Throwable failure) {
    close();
  }

  @Override
  public void onError(AsyncEvent event) {
    close();
  }

  @Override
  public void onTimeout(AsyncEvent event) {
    close();
  }

  @Override
  public synchronized void onComplete(AsyncEvent event) {
    exchange = null;
    close();
  }

  @Override
  public void onStartAsync(AsyncEvent event) {}

  private synchronized void send() {
    scheduled.set(false);
    try {
      if (exchange != null) {
        send(exchange.getResponse().getOutputStream());
      }
    } catch (IOException | IllegalStateException e) {
      LOG.debug("A reader has left", e);
      close();
    }
  }

  /** After each frame the other readers have their turn. */
  private void send(ServletOutputStream out) throws IOException {
    while (out.isReady()) {
      Mailbox.Item item = mailbox.next().orElse(null);
      if (item instanceof Events events) {
        out.write(events.text());
      } else if (item instanceof Mailbox.Frame frame) {
        EventText text = tail.render(frame);
        mailbox.putBack(text.pieces(), text.unsent());
        wake();
        return;
      } else {
        out.flush();
        // To ask is also to be told when the rest of the flush can go.
        out.isReady();
        return;
      }
    }
  }

  private synchronized void close() {
    tail.remove(this);
    AsyncContext open = exchange;
    exchange = null;
    try {
      if (open != null) {
        open.complete();
      }
    } catch (IllegalStateException e) {
      LOG.debug("Tomcat has ended the stream already", e);
    }
  }
}
