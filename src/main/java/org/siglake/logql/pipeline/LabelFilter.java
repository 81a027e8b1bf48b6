package org.siglake.logql.pipeline;

import java.util.List;
import java.util.OptionalDouble;
import org.siglake.logql.text.LabelNames;
import org.siglake.logql.text.Quantity;
import org.siglake.search.Network;

/** Keeps the lines whose labels pass a test. */
public interface LabelFilter extends Stage {
  @Override
  default boolean dropsLines() {
    return true;
  }

  /** Drops a line that lacks the label, and keeps one whose label is no number, with an error. */
  record Numeric(String name, Comparison comparison, Quantity kind, double bound)
      implements LabelFilter {
    @Override
    public boolean process(Entry entry) {
      String text = entry.labels().get(name);
      if (text == null) {
        return false;
      }
      OptionalDouble number = kind.read(text);
      if (number.isEmpty() && entry.label(LabelNames.ERROR).isEmpty()) {
        entry.fail("LabelFilterErr", kind.refusal(name));
      }
      return number.isEmpty() || comparison.holds(number.getAsDouble(), bound);
    }

    @Override
    public Demand reads() {
      return Demand.of(List.of(name));
    }

    @Override
    public boolean mayChange(String label) {
      return LabelNames.isError(label);
    }
  }

  /** Keeps a line that has an error, so that the error is seen. */
  record Address(String name, Network network, boolean negated) implements LabelFilter {
    @Override
    public boolean process(Entry entry) {
      String text = entry.labels().get(name);
      return !entry.label(LabelNames.ERROR).isEmpty()
          || (text != null && negated != network.occursIn(text));
    }

    @Override
    public Demand reads() {
      return Demand.of(List.of(name));
    }
  }

  /** Two filters, joined by {@code and} or else by {@code or}. */
  record Pair(LabelFilter left, LabelFilter right, boolean both) implements LabelFilter {
    @Override
    public boolean process(Entry entry) {
      return both
          ? left.process(entry) && right.process(entry)
          : left.process(entry) || right.process(entry);
    }

    @Override
    public Demand reads() {
      return left.reads().and(right.reads());
    }

    @Override
    public boolean mayChange(String label) {
      return left.mayChange(label) || right.mayChange(label);
    }
  }
}
