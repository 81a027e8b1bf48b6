package org.siglake.logql.pipeline;

import java.util.Set;
import org.siglake.logql.text.LabelNames;

/** Finds labels in a line. A line that it cannot read stays, with an error. */
public interface Parser extends Stage {
  void parse(Entry entry);

  /** The labels that it is asked for, or none if it takes the line's own keys as names. */
  Set<String> names();

  /** Whether some lines are errors to it. */
  default boolean mayFail() {
    return false;
  }

  @Override
  default boolean process(Entry entry) {
    parse(entry);
    return true;
  }

  @Override
  default Demand reads() {
    return Demand.LINE;
  }

  @Override
  default boolean mayChange(String label) {
    if (LabelNames.isError(label) && mayFail()) {
      return true;
    }
    return names().isEmpty()
        || names().contains(label)
        || names().contains(LabelNames.original(label));
  }
}
