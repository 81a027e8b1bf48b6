package org.siglake.alerts;

import java.time.Instant;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import org.siglake.saved.Item;

/**
 * One row or series that meets its rule, known by its labels.
 *
 * @param activeAt since when it has met it without a break
 * @param firedAt null while it waits out the rule's {@code for}
 */
record Alert(
    SortedMap<String, String> labels,
    Map<String, String> annotations,
    @Nullable Double value,
    Instant activeAt,
    @Nullable Instant firedAt) {

  private static final String FAILURE = "SiglakeRuleFailed";

  /** That a rule cannot run. It has the rule's labels, so that it reaches the same people. */
  static Alert ofFailure(Item<AlertRule> rule, String error, Instant now) {
    SortedMap<String, String> labels = Labels.of(rule, Map.of());
    labels.put(Labels.NAME, FAILURE);
    return new Alert(
        labels,
        Map.of("summary", "The alert rule " + rule.id() + " cannot run.", "error", error),
        null,
        now,
        now);
  }

  boolean isFailure() {
    return FAILURE.equals(labels.get(Labels.NAME));
  }

  boolean fires() {
    return firedAt != null;
  }

  Alert since(Instant active, @Nullable Instant fired) {
    return new Alert(labels, annotations, value, active, fired);
  }
}
