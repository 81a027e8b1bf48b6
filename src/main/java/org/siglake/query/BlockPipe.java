package org.siglake.query;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.siglake.query.admission.Polling;
import org.siglake.sql.QueryHandle;

/**
 * Carries a streamed result, in blocks of whole rows, from the query's thread to the request's.
 *
 * <p>A write to a client that has stopped reading cannot be broken off. With this in between, it is
 * never the query that is stuck there, so the query still ends on time and frees its slot.
 */
final class BlockPipe extends OutputStream {
  private static final int BLOCK_BYTES = 64 * 1024;

  private final QueryHandle handle;
  private final ByteArrayOutputStream filling = new ByteArrayOutputStream();
  private byte @Nullable [] ready;
  private boolean ended;

  BlockPipe(QueryHandle handle) {
    this.handle = handle;
  }

  @Override
  public void write(int value) {
    filling.write(value);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    filling.write(bytes, offset, length);
  }

  /** Marks the end of a row, and waits there if the client is a whole block behind. */
  @Override
  public void flush() {
    if (filling.size() >= BLOCK_BYTES) {
      handOver(filling.toByteArray());
      filling.reset();
    }
  }

  /** Says that the query has ended, however it did. */
  synchronized void end() {
    ended = true;
    notifyAll();
  }

  /** The next full block, or nothing if the query has ended and there is none left. */
  synchronized Optional<byte[]> next(Runnable whileWaiting) {
    while (ready == null && !ended) {
      Polling.on(this);
      if (ready == null && !ended) {
        whileWaiting.run();
      }
    }
    Optional<byte[]> block = Optional.ofNullable(ready);
    ready = null;
    notifyAll();
    return block;
  }

  /** What follows the last full block. */
  byte[] rest() {
    return filling.toByteArray();
  }

  private synchronized void handOver(byte[] block) {
    while (ready != null) {
      Polling.on(this);
      handle.check();
    }
    ready = block;
    notifyAll();
  }
}
