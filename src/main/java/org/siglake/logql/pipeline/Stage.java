package org.siglake.logql.pipeline;

/** One step of a pipeline. Each is immutable. */
public interface Stage {
  /** Tells whether the line goes on to the next stage. */
  boolean process(Entry entry);

  Demand reads();

  /** Whether it may add, change or remove a label of this name. */
  default boolean mayChange(String label) {
    return false;
  }

  default boolean changesLine() {
    return false;
  }

  default boolean dropsLines() {
    return false;
  }
}
