package org.siglake.alerts;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.IndexLimit;

/**
 * All that a rule keeps from one turn to the next. The catalog has it as JSON.
 *
 * @param etag of the rule as it was last evaluated; empty before that, and once it is deleted
 * @param origin that of its alerts
 * @param error why the last evaluation failed
 * @param events how many it has had, which numbers them
 * @param deliveries by the key of each receiver
 */
record RuleState(
    String etag,
    Origin origin,
    Instant evaluatedAt,
    List<Alert> alerts,
    @Nullable String error,
    List<String> warnings,
    long events,
    Map<String, Delivery> deliveries) {

  static final RuleState NEW =
      new RuleState(
          "",
          new Origin(IndexLimit.ALL, List.of()),
          Instant.EPOCH,
          List.of(),
          null,
          List.of(),
          0,
          Map.of());

  /**
   * How far one receiver has come.
   *
   * @param events how many it has taken
   * @param due when it is to be told of the firing alerts again, or tried again after an error
   */
  record Delivery(long events, Instant due, @Nullable String error) {}

  RuleState with(Map<String, Delivery> newDeliveries) {
    return new RuleState(etag, origin, evaluatedAt, alerts, error, warnings, events, newDeliveries);
  }

  List<Alert> firing() {
    return alerts.stream().filter(Alert::fires).toList();
  }
}
