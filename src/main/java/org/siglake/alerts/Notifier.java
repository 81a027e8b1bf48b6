package org.siglake.alerts;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.siglake.alerts.RuleState.Delivery;
import org.siglake.errors.SiglakeException;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.saved.ItemKey;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a rule's stored events to each receiver, in order, and tries until it has them.
 * Thread-safe.
 */
@RoleComponent(Roles.QUERY)
final class Notifier {
  private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);

  private static final Duration REMINDER = Duration.ofMinutes(1);
  private static final Duration RETRY = Duration.ofSeconds(5);
  private static final int BATCH = 200;

  private final List<Receiver> receivers;
  private final StateStore store;
  private final Clock clock;
  private final Counter failures;

  Notifier(AlertSettings settings, StateStore store, Clock clock, MeterRegistry metrics) {
    this.receivers = Receiver.of(settings);
    this.store = store;
    this.clock = clock;
    this.failures = metrics.counter("siglake.alerts.failed.deliveries");
  }

  /** Their kinds. */
  List<String> receivers() {
    return receivers.stream().map(Receiver::toString).distinct().toList();
  }

  /** A receiver that is new to a rule is told nothing of its past. */
  RuleState enrol(RuleState state) {
    Map<String, Delivery> deliveries = new HashMap<>(state.deliveries());
    receivers.forEach(
        receiver ->
            deliveries.putIfAbsent(
                receiver.key(), new Delivery(state.events(), Instant.EPOCH, null)));
    return state.with(deliveries);
  }

  RuleState deliver(ItemKey rule, RuleState state) {
    Map<String, Delivery> deliveries = new HashMap<>(state.deliveries());
    for (Receiver receiver : receivers) {
      if (due(receiver, state).filter(due -> !due.isAfter(clock.instant())).isPresent()) {
        deliveries.put(receiver.key(), deliver(rule, state, receiver));
      }
    }
    return state.with(deliveries);
  }

  /** When there is next something to send. */
  Optional<Instant> due(RuleState state) {
    return receivers.stream()
        .flatMap(receiver -> due(receiver, state).stream())
        .min(Instant::compareTo);
  }

  /** Why a receiver lacks some alerts. */
  Optional<String> error(RuleState state) {
    return receivers.stream()
        .flatMap(receiver -> Stream.ofNullable(state.deliveries().get(receiver.key())))
        .flatMap(delivery -> Stream.ofNullable(delivery.error()))
        .findFirst();
  }

  private static Optional<Instant> due(Receiver receiver, RuleState state) {
    Delivery last = requireNonNull(state.deliveries().get(receiver.key()));
    if (last.events() < state.events()) {
      return Optional.of(last.error() == null ? Instant.EPOCH : last.due());
    }
    return receiver.needsReminders() && !state.firing().isEmpty()
        ? Optional.of(last.due())
        : Optional.empty();
  }

  private Delivery deliver(ItemKey rule, RuleState state, Receiver receiver) {
    Delivery last = requireNonNull(state.deliveries().get(receiver.key()));
    Instant now = clock.instant();
    List<StateStore.Entry> entries = store.eventsAfter(rule, last.events(), BATCH);
    long sent = entries.size() < BATCH ? state.events() : entries.get(BATCH - 1).number();
    List<AlertEvent> events = new ArrayList<>(Lists.transform(entries, StateStore.Entry::event));
    boolean reminds = receiver.needsReminders() && sent == state.events();
    if (reminds) {
      events.removeIf(
          event ->
              state.firing().stream()
                  .anyMatch(alert -> alert.labels().equals(event.alert().labels())));
      state
          .firing()
          .forEach(alert -> events.add(new AlertEvent(now, AlertEvent.Status.FIRING, alert)));
    }
    try {
      if (!events.isEmpty()) {
        receiver.send(events, now);
      }
      return new Delivery(sent, now.plus(REMINDER), null);
    } catch (SiglakeException e) {
      failures.increment();
      if (last.error() == null) {
        LOG.warn(
            "Cannot send the alerts of {}/{}, and will try again. {}",
            rule.tenant(),
            rule.id(),
            e.getMessage());
      }
      return new Delivery(last.events(), clock.instant().plus(RETRY), e.getMessage());
    }
  }
}
