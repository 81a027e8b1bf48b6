package org.siglake.alerts;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.siglake.errors.SiglakeException;
import org.siglake.platform.MemoryBudget;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.query.QueryService;
import org.siglake.saved.Item;
import org.siglake.saved.ItemStore;
import org.siglake.security.Identity;
import org.siglake.sql.SourceTable;
import org.siglake.table.Tables;

/** Takes one turn of a rule: evaluates it if that is due, stores the result, and then sends it. */
@RoleComponent(Roles.QUERY)
record RuleRunner(
    ItemStore<AlertRule> rules,
    StateStore store,
    Notifier notifier,
    QueryService service,
    Tables tables,
    MemoryBudget memory,
    Clock clock) {

  /** An evaluation that is called off changes nothing, and is due again at once. */
  void take(StateStore.Turn turn, BooleanSupplier stopping) {
    Optional<Item<AlertRule>> rule = rules.find(turn.rule());
    RuleState before = notifier.enrol(store.state(turn.rule()));
    Instant now = clock.instant().truncatedTo(ChronoUnit.MICROS);
    RuleState state = before;
    if (rule.isEmpty() || !due(rule.get(), before).isAfter(now)) {
      List<StateStore.Entry> events = new ArrayList<>();
      state =
          rule.filter(present -> present.reach().covers(before.origin().reach())).isPresent()
              ? before
              : resolveAll(before, now, events);
      if (rule.isPresent()) {
        state = evaluate(rule.get(), state, now, stopping, events);
      }
      if (stopping.getAsBoolean()) {
        store.end(turn, before, now);
        return;
      }
      if (!events.isEmpty() && !store.record(turn, state, events)) {
        return;
      }
    }
    RuleState sent = notifier.deliver(turn.rule(), state);
    Stream.concat(rule.map(present -> due(present, sent)).stream(), notifier.due(sent).stream())
        .min(Instant::compareTo)
        .ifPresentOrElse(due -> store.end(turn, sent, due), () -> store.forget(turn));
  }

  /** On a grid, so that the time which evaluations take does not add up. */
  private static Instant due(Item<AlertRule> rule, RuleState state) {
    if (!rule.etag().equals(state.etag())) {
      return Instant.EPOCH;
    }
    Duration interval = rule.definition().interval();
    long passed = Duration.between(rule.updatedAt(), state.evaluatedAt()).dividedBy(interval);
    return rule.updatedAt().plus(interval.multipliedBy(Math.max(0, passed) + 1));
  }

  /** For a rule that is deleted, or that others can now see, who must not see its old alerts. */
  private static RuleState resolveAll(RuleState state, Instant now, List<StateStore.Entry> events) {
    long count =
        number(Evaluation.between(state.alerts(), List.of(), now), state, state.origin(), events);
    return new RuleState(
        "", state.origin(), now, List.of(), null, List.of(), count, state.deliveries());
  }

  private RuleState evaluate(
      Item<AlertRule> rule,
      RuleState state,
      Instant now,
      BooleanSupplier stopping,
      List<StateStore.Entry> events) {
    // Within the rule's reach, or an error could name a table that those who see it may not.
    Identity caller = rule.author().within(rule.reach());
    List<Reading> readings = new ArrayList<>();
    List<SourceTable> sources = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    Evaluation evaluation;
    String error = null;
    try {
      service.serve(
          caller,
          RuleController.PATH + "/" + rule.id(),
          stopping,
          call -> {
            call.describe(rule.definition().query());
            try {
              readings.addAll(
                  new RuleQueries(rule.definition(), call, memory.answerBytes()).now(now));
              warnings.addAll(call.warnings());
            } finally {
              sources.addAll(call.sources());
            }
          });
      evaluation = Evaluation.of(rule, state.alerts(), readings, now);
    } catch (SiglakeException e) {
      error = e.getMessage();
      // No later evaluation may come to take the values of erased rows out of its alerts.
      boolean keepsAlerts = state.origin().isIntact(caller.tenant(), tables);
      sources.addAll(keepsAlerts ? state.origin().sources() : List.of());
      evaluation = Evaluation.failed(rule, state.alerts(), keepsAlerts, error, now);
    }
    Origin origin = new Origin(rule.reach(), sources.stream().distinct().toList());
    long count = number(evaluation, state, origin, events);
    return new RuleState(
        rule.etag(), origin, now, evaluation.alerts(), error, warnings, count, state.deliveries());
  }

  /** Adds the events of an evaluation to a list, and returns the number of the last. */
  private static long number(
      Evaluation evaluation, RuleState before, Origin origin, List<StateStore.Entry> events) {
    long last = before.events();
    for (AlertEvent event : evaluation.events()) {
      // A resolved alert has the values of an earlier evaluation.
      events.add(
          new StateStore.Entry(
              ++last,
              event.status() == AlertEvent.Status.RESOLVED ? before.origin() : origin,
              event));
    }
    return last;
  }
}
