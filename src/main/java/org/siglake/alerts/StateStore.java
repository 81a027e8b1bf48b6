package org.siglake.alerts;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.siglake.model.Instants;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.saved.ItemKey;
import org.siglake.storage.database.CatalogDatabase;
import org.siglake.storage.database.Statements;
import org.siglake.table.Tables;
import org.siglake.tenancy.TenantId;
import tools.jackson.databind.json.JsonMapper;

/**
 * The state and the history of each rule, in the catalog database. Thread-safe.
 *
 * <p>A server takes a rule's next turn by changing its {@code turn}, and each later write of that
 * turn applies only while that is unchanged. So a server that was thought dead can change nothing.
 */
@RoleComponent(Roles.QUERY)
final class StateStore {
  private static final Duration LEASE = Duration.ofSeconds(15);
  private static final Duration HISTORY = Duration.ofDays(30);
  private static final int MAX_EVENTS = 10_000;

  /** How long an event about erased rows stays, for a receiver that does not have it yet. */
  private static final Duration DELIVERY_TIME = Duration.ofMinutes(10);

  private static final String CREATE_STATES =
      """
      CREATE TABLE IF NOT EXISTS siglake_alert_states_v1 (
        tenant VARCHAR(128) NOT NULL, id VARCHAR(128) NOT NULL, turn VARCHAR(36) NOT NULL,
        lease_us BIGINT NOT NULL, due_us BIGINT NOT NULL, etag VARCHAR(38) NOT NULL,
        state TEXT NOT NULL, PRIMARY KEY (tenant, id))""";
  private static final String CREATE_EVENTS =
      """
      CREATE TABLE IF NOT EXISTS siglake_alert_events_v1 (
        tenant VARCHAR(128) NOT NULL, id VARCHAR(128) NOT NULL, number BIGINT NOT NULL,
        time_us BIGINT NOT NULL, origin TEXT NOT NULL, event TEXT NOT NULL,
        PRIMARY KEY (tenant, id, number))""";
  private static final String RULE = " WHERE tenant = ? AND id = ?";
  private static final String TURN = RULE + " AND turn = ?";
  private static final JsonMapper JSON = JsonMapper.shared();

  /** One server's hold on a rule. */
  record Turn(ItemKey rule, String id) {}

  /** What tells whether a rule needs a turn. */
  record Head(Turn last, Instant leasedUntil, Instant due, String etag) {
    static Head ofNew(ItemKey rule) {
      return new Head(new Turn(rule, ""), Instant.EPOCH, Instant.EPOCH, "");
    }
  }

  /** An event, with its number among those of its rule. */
  record Entry(long number, Origin origin, AlertEvent event) {}

  private final Statements database;
  private final Tables tables;
  private final Clock clock;

  StateStore(Statements database, Tables tables, Clock clock) {
    this.tables = tables;
    this.database = database;
    this.clock = clock;
    database.create(CREATE_STATES);
    database.create(CREATE_EVENTS);
  }

  List<Head> heads() {
    return database.select(
        "SELECT tenant, id, turn, lease_us, due_us, etag FROM siglake_alert_states_v1",
        row ->
            new Head(
                new Turn(
                    new ItemKey(new TenantId(row.getString(1)), row.getString(2)),
                    row.getString(3)),
                Instants.ofMicros(row.getLong(4)),
                Instants.ofMicros(row.getLong(5)),
                row.getString(6)));
  }

  /** Nothing if another server has had a turn since this one, or still has it. */
  Optional<Turn> takeTurnAfter(Turn last) {
    Turn turn = new Turn(last.rule, UUID.randomUUID().toString());
    int taken =
        database.update(
            """
            INSERT INTO siglake_alert_states_v1 VALUES (?, ?, ?, ?, 0, '', ?) ON CONFLICT (tenant, id)
            DO UPDATE SET turn = excluded.turn, lease_us = excluded.lease_us
            WHERE siglake_alert_states_v1.turn = ? AND siglake_alert_states_v1.lease_us <= ?""",
            turn.rule.tenant(),
            turn.rule.id(),
            turn.id,
            fromNow(LEASE),
            JSON.writeValueAsString(RuleState.NEW),
            last.id,
            fromNow(Duration.ZERO));
    return taken == 1 ? Optional.of(turn) : Optional.empty();
  }

  /** Does nothing to a turn that has ended. */
  void renew(Turn turn) {
    database.update(
        "UPDATE siglake_alert_states_v1 SET lease_us = ?" + TURN + " AND lease_us > 0",
        fromNow(LEASE),
        turn.rule.tenant(),
        turn.rule.id(),
        turn.id);
  }

  RuleState state(ItemKey rule) {
    return database
        .select(
            "SELECT state FROM siglake_alert_states_v1" + RULE,
            row -> JSON.readValue(row.getString(1), RuleState.class),
            rule.tenant(),
            rule.id())
        .stream()
        .findAny()
        .orElse(RuleState.NEW);
  }

  /** Stores a state and the events that led to it as one, and tells whether the turn still held. */
  boolean record(Turn turn, RuleState state, List<Entry> events) {
    ItemKey rule = turn.rule;
    return database.run(
        connection -> {
          connection.setAutoCommit(false);
          if (Statements.update(
                  connection,
                  "UPDATE siglake_alert_states_v1 SET state = ?" + TURN,
                  JSON.writeValueAsString(state),
                  rule.tenant(),
                  rule.id(),
                  turn.id)
              == 0) {
            return false;
          }
          for (Entry entry : events) {
            Statements.update(
                connection,
                "INSERT INTO siglake_alert_events_v1 VALUES (?, ?, ?, ?, ?, ?)",
                rule.tenant(),
                rule.id(),
                entry.number,
                Instants.toMicros(entry.event.time()),
                JSON.writeValueAsString(entry.origin),
                JSON.writeValueAsString(entry.event));
          }
          Statements.update(
              connection,
              "DELETE FROM siglake_alert_events_v1" + RULE + " AND number <= ?",
              rule.tenant(),
              rule.id(),
              state.events() - MAX_EVENTS);
          connection.commit();
          return true;
        });
  }

  void end(Turn turn, RuleState state, Instant due) {
    database.update(
        "UPDATE siglake_alert_states_v1 SET lease_us = 0, due_us = ?, etag = ?, state = ?" + TURN,
        Instants.toMicros(due),
        state.etag(),
        JSON.writeValueAsString(state),
        turn.rule.tenant(),
        turn.rule.id(),
        turn.id);
  }

  /** For a rule that is deleted, and whose receivers know. */
  void forget(Turn turn) {
    ItemKey rule = turn.rule;
    database.run(
        connection -> {
          connection.setAutoCommit(false);
          if (Statements.update(
                  connection,
                  "DELETE FROM siglake_alert_states_v1" + TURN,
                  rule.tenant(),
                  rule.id(),
                  turn.id)
              == 1) {
            Statements.update(
                connection, "DELETE FROM siglake_alert_events_v1" + RULE, rule.tenant(), rule.id());
          }
          connection.commit();
          return true;
        });
  }

  void expireHistory() {
    database.update(
        "DELETE FROM siglake_alert_events_v1 WHERE time_us < ?", fromNow(HISTORY.negated()));
    for (Map.Entry<TenantId, String> origin :
        database.select(
            "SELECT DISTINCT tenant, origin FROM siglake_alert_events_v1",
            row -> Map.entry(new TenantId(row.getString(1)), row.getString(2)))) {
      if (!JSON.readValue(origin.getValue(), Origin.class).isIntact(origin.getKey(), tables)) {
        database.update(
            "DELETE FROM siglake_alert_events_v1 WHERE tenant = ? AND origin = ? AND time_us < ?",
            origin.getKey(),
            origin.getValue(),
            fromNow(DELIVERY_TIME.negated()));
        CatalogDatabase.forgetOldRows(database);
      }
    }
  }

  List<Entry> eventsAfter(ItemKey rule, long number, int limit) {
    return events(
        " AND number > ? ORDER BY number LIMIT ?", rule.tenant(), rule.id(), number, limit);
  }

  /** Without those that may quote erased rows. */
  List<Entry> newestEvents(ItemKey rule, int limit) {
    Map<Origin, Boolean> intact = new HashMap<>();
    return events(" ORDER BY number DESC LIMIT ?", rule.tenant(), rule.id(), limit).stream()
        .filter(
            entry ->
                intact.computeIfAbsent(
                    entry.origin, origin -> origin.isIntact(rule.tenant(), tables)))
        .toList();
  }

  private List<Entry> events(String rest, Object... values) {
    return database.select(
        "SELECT number, origin, event FROM siglake_alert_events_v1" + RULE + rest,
        row ->
            new Entry(
                row.getLong(1),
                JSON.readValue(row.getString(2), Origin.class),
                JSON.readValue(row.getString(3), AlertEvent.class)),
        values);
  }

  private long fromNow(Duration time) {
    return Instants.toMicros(clock.instant().plus(time));
  }
}
