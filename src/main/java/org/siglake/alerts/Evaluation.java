package org.siglake.alerts;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.siglake.errors.SiglakeException;
import org.siglake.saved.Item;

/**
 * The alerts of a rule after one evaluation, and what that changed. It reads and stores nothing, so
 * a preview goes by the same steps.
 */
record Evaluation(List<Alert> alerts, List<AlertEvent> events) {
  static final int MAX_ALERTS = 1000;

  private static final int MAX_ALERT_CHARS = 1 << 20;

  static Evaluation of(
      Item<AlertRule> rule, List<Alert> before, List<Reading> readings, Instant now) {
    AlertRule definition = rule.definition();
    Optional<Threshold> threshold = definition.condition();
    Duration delay = definition.delay();
    Map<SortedMap<String, String>, Alert> known = Maps.uniqueIndex(before, Alert::labels);
    Map<SortedMap<String, String>, Alert> after = new LinkedHashMap<>();
    long chars = 0;
    for (Reading reading : readings) {
      if (threshold.isEmpty() || threshold.get().isMetBy(reading.value())) {
        SortedMap<String, String> labels = Labels.of(rule, reading.labels());
        Alert fresh =
            new Alert(
                labels,
                Labels.annotations(definition, labels, reading.value()),
                reading.value(),
                now,
                null);
        Alert old = known.getOrDefault(labels, fresh);
        boolean due = !old.fires() && !old.activeAt().plus(delay).isAfter(now);
        after.putIfAbsent(labels, fresh.since(old.activeAt(), due ? now : old.firedAt()));
        chars += fresh.toString().length();
      }
      if (after.size() > MAX_ALERTS || chars > MAX_ALERT_CHARS) {
        throw SiglakeException.invalid(
            "The rule gives more than %d alerts, or more than %d characters of them. Group its rows by fewer columns.",
            MAX_ALERTS, MAX_ALERT_CHARS);
      }
    }
    return between(before, List.copyOf(after.values()), now);
  }

  /** Nothing is known of the other alerts, so they stay as they are, if they may. */
  static Evaluation failed(
      Item<AlertRule> rule, List<Alert> before, boolean keepsAlerts, String error, Instant now) {
    Alert failure = Alert.ofFailure(rule, error, now);
    Map<SortedMap<String, String>, Alert> after =
        new LinkedHashMap<>(Maps.uniqueIndex(before, Alert::labels));
    // That of the rule before an edit may have other labels.
    after
        .values()
        .removeIf(
            old -> (old.isFailure() || !keepsAlerts) && !old.labels().equals(failure.labels()));
    after.merge(
        failure.labels(), failure, (old, fresh) -> fresh.since(old.activeAt(), old.firedAt()));
    return between(before, List.copyOf(after.values()), now);
  }

  static Evaluation between(List<Alert> before, List<Alert> after, Instant now) {
    return new Evaluation(
        after,
        Stream.concat(
                firingOnlyIn(before, after)
                    .map(alert -> new AlertEvent(now, AlertEvent.Status.RESOLVED, alert)),
                firingOnlyIn(after, before)
                    .map(alert -> new AlertEvent(now, AlertEvent.Status.FIRING, alert)))
            .toList());
  }

  private static Stream<Alert> firingOnlyIn(List<Alert> these, List<Alert> others) {
    Set<SortedMap<String, String>> elsewhere =
        others.stream().filter(Alert::fires).map(Alert::labels).collect(Collectors.toSet());
    return these.stream().filter(alert -> alert.fires() && !elsewhere.contains(alert.labels()));
  }
}
