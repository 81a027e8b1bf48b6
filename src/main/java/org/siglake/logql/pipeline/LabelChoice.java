package org.siglake.logql.pipeline;

import java.util.List;
import java.util.Set;
import org.siglake.logql.text.LabelNames;

/**
 * The stages {@code drop} and {@code keep}.
 *
 * @param names the labels that are chosen whatever their values
 * @param matchers those that are chosen if their values match
 */
public record LabelChoice(Set<String> names, List<LabelMatcher> matchers, boolean keep)
    implements Stage {
  @Override
  public boolean process(Entry entry) {
    entry.removeIf(
        label ->
            keep ? !LabelNames.isError(label) && !isChosen(label, entry) : isChosen(label, entry));
    return true;
  }

  private boolean isChosen(String label, Entry entry) {
    return names.contains(label)
        || matchers.stream().anyMatch(it -> it.name().equals(label) && it.process(entry));
  }

  /** A matcher reads only the label that it decides on. */
  @Override
  public Demand reads() {
    return Demand.NOTHING;
  }

  @Override
  public boolean mayChange(String label) {
    return keep
        ? !names.contains(label) && !LabelNames.isError(label)
        : names.contains(label) || isTested(label);
  }

  public boolean dropsErrors() {
    return !keep && names.contains(LabelNames.ERROR);
  }

  private boolean isTested(String label) {
    return matchers.stream().anyMatch(matcher -> matcher.name().equals(label));
  }
}
