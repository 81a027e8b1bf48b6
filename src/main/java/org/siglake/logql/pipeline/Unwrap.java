package org.siglake.logql.pipeline;

import java.util.List;
import org.siglake.logql.text.LabelNames;
import org.siglake.logql.text.Quantity;

/**
 * Makes a label the line's value. It drops a line without it, and marks one where it is no number.
 */
public record Unwrap(String name, Quantity kind) implements Stage {
  @Override
  public boolean process(Entry entry) {
    String text = entry.label(name);
    if (!text.isEmpty() && kind.read(text).isEmpty()) {
      entry.fail("SampleExtractionErr", kind.refusal(name));
    }
    return !text.isEmpty();
  }

  public double valueOf(Entry entry) {
    return kind.read(entry.label(name)).orElse(0);
  }

  @Override
  public Demand reads() {
    return Demand.of(List.of(name));
  }

  @Override
  public boolean mayChange(String label) {
    return LabelNames.isError(label);
  }

  @Override
  public boolean dropsLines() {
    return true;
  }
}
