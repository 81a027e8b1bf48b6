package org.siglake.tail;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.siglake.mapping.IndexId;
import org.siglake.mapping.frame.FramePayload;

/**
 * What one reader has yet to be sent. When that is too much, all of it is dropped and counted, so
 * the reader goes on with the newest rows. Thread-safe, and no method takes long: ingest calls
 * them.
 */
final class Mailbox {
  private final long maxBytes;
  private final AtomicLong allBytes;
  private final Deque<Item> items = new ArrayDeque<>();
  private long bytes;
  private long missed;
  private boolean closed;

  /** Some rows, in one of the forms that they pass through. */
  sealed interface Item {
    int rows();

    int size();
  }

  /** As ingest has them. The bytes are shared with it and with other readers. */
  record Frame(IndexId index, FramePayload encoded) implements Item {
    @Override
    public int rows() {
      return encoded.count();
    }

    @Override
    public int size() {
      return encoded.plainBytes();
    }
  }

  /** As they are sent. */
  @SuppressWarnings("ArrayRecordComponent")
  record Events(byte[] text, int rows) implements Item {
    static Events missed(long rows) {
      return of("event: missed\ndata: {\"rows\":" + rows + "}\n\n");
    }

    static Events of(String text) {
      return new Events(text.getBytes(UTF_8), 0);
    }

    @Override
    public int size() {
      return text.length;
    }
  }

  /** What it holds is also counted in a sum that it shares with other mailboxes. */
  Mailbox(long maxBytes, AtomicLong allBytes) {
    this.maxBytes = maxBytes;
    this.allBytes = allBytes;
  }

  synchronized void add(Item item) {
    if (bytes + item.size() > maxBytes) {
      dropAll();
    }
    if (!closed) {
      items.addLast(item);
      count(item.size());
    }
  }

  /** Puts what a frame has become where the frame was, unless what followed it has been dropped. */
  synchronized void putBack(List<Events> events, int unsent) {
    if (missed > 0 || closed) {
      missed += events.stream().mapToLong(Events::rows).sum();
    } else {
      for (Events piece : Lists.reverse(events)) {
        items.addFirst(piece);
        count(piece.size());
      }
    }
    missed += unsent;
  }

  synchronized Optional<Item> next() {
    if (missed > 0) {
      Events notice = Events.missed(missed);
      missed = 0;
      return Optional.of(notice);
    }
    Optional<Item> item = Optional.ofNullable(items.pollFirst());
    item.ifPresent(taken -> count(-taken.size()));
    return item;
  }

  synchronized long bytes() {
    return bytes;
  }

  synchronized void dropAll() {
    missed += items.stream().mapToLong(Item::rows).sum();
    items.clear();
    count(-bytes);
  }

  synchronized void close() {
    closed = true;
    dropAll();
  }

  private void count(long change) {
    bytes += change;
    allBytes.addAndGet(change);
  }
}
