package org.siglake.bytes;

import java.util.Objects;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;

/**
 * An array on loan, for work on a frame of a megabyte or so. A new array of that size would have to
 * be cleared, and would push all else out of the processor's cache. For use by one thread.
 */
public final class Scratch implements AutoCloseable {
  private static final int MOST_IDLE = 6;
  private static final int LARGEST_KEPT_BYTES = 2560 * 1024;
  private static final BlockingDeque<ByteBuilder> IDLE = new LinkedBlockingDeque<>(MOST_IDLE);

  private final ByteBuilder bytes;
  private boolean returned;

  /** Borrows at least so many bytes, which may hold anything. */
  public Scratch(int length) {
    ByteBuilder idle = length > LARGEST_KEPT_BYTES ? null : IDLE.pollFirst();
    this.bytes = Objects.requireNonNullElseGet(idle, ByteBuilder::new).setLength(length);
  }

  /** The same bytes, for a borrower that does not know how many it needs. */
  public ByteBuilder builder() {
    return bytes;
  }

  public byte[] array() {
    return bytes.array();
  }

  @Override
  public void close() {
    if (!returned && array().length <= LARGEST_KEPT_BYTES) {
      IDLE.offerFirst(bytes);
    }
    returned = true;
  }
}
