package org.siglake.wal.write;

/** How soon appended rows should reach their table. */
public enum Urgency {
  /** With the next batch that is large or old enough. */
  BATCHED,
  /**
   * At once: their segment is sealed, and marked so that any compactor commits it without delay.
   */
  URGENT
}
