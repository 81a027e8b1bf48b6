package org.siglake.query;

import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.siglake.mapping.Access;
import org.siglake.platform.Background;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.query.format.Format;
import org.siglake.sql.Query;
import org.siglake.sql.QueryEngine;
import org.siglake.sql.QueryHandle;
import org.siglake.table.TableSize;
import org.siglake.table.TableState;
import org.siglake.table.Tables;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;

/**
 * Asks a large table a few usual questions once the server is up, so that no caller has to wait
 * while their code is loaded and compiled. The answers go nowhere, and nothing is audited.
 */
@RoleComponent(Roles.QUERY)
@ConditionalOnWebApplication
final class WarmUp implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);

  /** A smaller table would leave the loops over rows cold. */
  private static final long LEAST_ROWS = 500_000;

  private static final int MOST_TABLES_TRIED = 20;
  private static final int ROUNDS = 12;
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** Each reads next to nothing. They have the table's name first, and then that of its time. */
  private static final List<String> QUESTIONS =
      List.of(
          "SELECT * FROM %s ORDER BY %s DESC LIMIT 100",
          "SELECT count(*) FROM %s",
          "SELECT date_trunc('day', %2$s) AS day, count(*) FROM %1$s GROUP BY 1",
          "SELECT * FROM %s WHERE search('error') AND %s > '2200-01-01T00:00:00Z'",
          "SELECT %2$s, upper(attributes) FROM %1$s ORDER BY 1 DESC LIMIT 100");

  private static final Query.Limits LIMITS = new Query.Limits(100, 100_000, Query.Limits.NONE);

  private final Tables tables;
  private final QueryEngine engine;
  private final Background background = new Background("warm-up");
  private final QueryHandle handle = new QueryHandle(Duration.ofDays(1));

  WarmUp(Tables tables, QueryEngine engine) {
    this.tables = tables;
    this.engine = engine;
  }

  @EventListener(ApplicationReadyEvent.class)
  void start() {
    background.submit(
        () -> {
          try {
            largeTable().ifPresent(this::ask);
          } catch (RuntimeException e) {
            // A caller's query will meet the same fault, and has somebody to tell.
            LOG.debug("Not warming up", e);
          }
        });
  }

  private Optional<TableState> largeTable() {
    return tables.versions().keySet().stream()
        .filter(id -> !id.index().isSystemTable())
        .limit(MOST_TABLES_TRIED)
        .flatMap(id -> tables.load(id).stream())
        .filter(table -> TableSize.of(table).rows() >= LEAST_ROWS)
        .findFirst();
  }

  /** Throws if a question fails. */
  void ask(TableState table) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    for (int turn = 0;
        turn < ROUNDS * QUESTIONS.size() && deadline - System.nanoTime() > 0;
        turn++) {
      String sql =
          QUESTIONS
              .get(turn % QUESTIONS.size())
              .formatted('"' + table.id().value() + '"', '"' + table.timeColumn().name() + '"');
      Query query =
          new Query(
              Access.toAll(table.tenant()),
              new Query.Sql(sql, List.of(), true),
              true,
              LIMITS,
              Query.Engine.EMBEDDED);
      engine.run(query, handle, Format.RECORDS.writer(OutputStream.nullOutputStream())).join();
    }
  }

  @Override
  public void close() {
    handle.cancel("The server is stopping.");
    background.close();
  }
}
