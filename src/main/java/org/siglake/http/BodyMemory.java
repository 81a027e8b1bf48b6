package org.siglake.http;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the bodies that the requests of one port hold together, for routes that read theirs whole.
 * The start of each is free, so large bodies cannot shut out an everyday query. Thread-safe.
 */
final class BodyMemory {
  private static final int FREE_BYTES = 32 * 1024;

  private final long budget;
  private final AtomicLong used = new AtomicLong();

  BodyMemory(long budget) {
    this.budget = budget;
  }

  /** Counts that a body has grown or gone, and returns whether that is within the budget. */
  boolean resize(long from, long to) {
    long change = Math.max(to, FREE_BYTES) - Math.max(from, FREE_BYTES);
    return change == 0 || used.addAndGet(change) <= budget;
  }
}
