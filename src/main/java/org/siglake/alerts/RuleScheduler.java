package org.siglake.alerts;

import static java.util.Comparator.comparing;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.siglake.alerts.StateStore.Head;
import org.siglake.alerts.StateStore.Turn;
import org.siglake.errors.Failures;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.platform.Schedule;
import org.siglake.saved.ItemKey;
import org.siglake.saved.ItemStore;
import org.siglake.storage.database.Statements;
import org.siglake.tenancy.FairShare;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;

/** Gives a turn to each rule that is due, unless another server is first. Thread-safe. */
@RoleComponent(Roles.QUERY)
@ConditionalOnWebApplication
final class RuleScheduler implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RuleScheduler.class);

  private static final Duration BEAT = Duration.ofMillis(500);
  private static final Duration RENEWAL = Duration.ofSeconds(3);
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(15);

  /** A tenant gets half, which by default leaves one of its slots for people's queries. */
  private static final int THREADS = 6;

  private final ItemStore<AlertRule> rules;
  private final StateStore store;
  private final RuleRunner runner;
  private final Clock clock;
  private final Schedule schedule;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("alert-rule").setDaemon(true).build());

  // These three belong to the schedule's thread.
  private final FairShare slots = new FairShare(THREADS);
  private final Set<Turn> running = new HashSet<>();
  private final List<Head> waiting = new ArrayList<>();

  RuleScheduler(ItemStore<AlertRule> rules, StateStore store, RuleRunner runner, Clock clock) {
    this.rules = rules;
    this.store = store;
    this.runner = runner;
    this.clock = clock;
    this.schedule =
        new Schedule("alert-rules")
            .every(BEAT, "alert rules", this::beat)
            .every(RENEWAL, "alert leases", () -> running.forEach(store::renew))
            .every(Duration.ofMinutes(10), "alert history", store::expireHistory);
  }

  @Bean
  static ItemStore<AlertRule> alertRules(Statements database, Clock clock) {
    return new ItemStore<>(database, clock, "alert rule", AlertRule.class);
  }

  @Bean
  Schedule alertRuleSchedule() {
    return schedule;
  }

  private void beat() {
    Map<ItemKey, String> etags = rules.etags();
    Map<ItemKey, Head> heads = new HashMap<>(Maps.asMap(etags.keySet(), Head::ofNew));
    store.heads().forEach(head -> heads.put(head.last().rule(), head));
    Instant now = clock.instant();
    waiting.clear();
    heads.values().stream()
        .filter(head -> !head.leasedUntil().isAfter(now))
        .filter(
            head ->
                !head.due().isAfter(now)
                    || !head.etag().equals(etags.getOrDefault(head.last().rule(), "")))
        .sorted(comparing(Head::due))
        .forEach(waiting::add);
    startWaiting();
  }

  private void startWaiting() {
    for (Optional<Head> next = next(); next.isPresent(); next = next()) {
      waiting.remove(next.get());
      store.takeTurnAfter(next.get().last()).ifPresent(this::start);
    }
  }

  private Optional<Head> next() {
    return slots.next(waiting, head -> head.last().rule().tenant());
  }

  private void start(Turn turn) {
    slots.take(turn.rule().tenant());
    running.add(turn);
    threads.execute(
        () -> {
          try {
            runner.take(turn, () -> !schedule.isRunning());
          } catch (RuntimeException e) {
            Failures.log(
                LOG,
                "A turn of the alert rule " + turn.rule().id() + " failed, and will be taken again",
                e);
          } finally {
            schedule.submit(() -> vacate(turn));
          }
        });
  }

  private void vacate(Turn turn) {
    running.remove(turn);
    slots.release(turn.rule().tenant(), 1);
    startWaiting();
  }

  @Override
  public void close() {
    MoreExecutors.shutdownAndAwaitTermination(threads, CLOSE_TIMEOUT);
  }
}
