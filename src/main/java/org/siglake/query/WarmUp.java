package org.siglake.query;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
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
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;

/**
 * Asks a large table a few usual questions, so that no caller has to wait while their code is
 * loaded and compiled. It begins beside the rest of the start, and the ports wait a moment for its
 * first rounds. The answers go nowhere, and nothing is audited.
 */
@RoleComponent(Roles.QUERY)
@ConditionalOnWebApplication
final class WarmUp implements InitializingBean, SmartInitializingSingleton, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);

  /** A smaller table would leave the loops over rows cold. */
  private static final long LEAST_ROWS = 500_000;

  private static final int MOST_TABLES_TRIED = 20;
  private static final int ROUNDS = 12;
  private static final int FIRST_ROUNDS = 3;
  private static final Duration LONGEST_DELAY = Duration.ofSeconds(2);
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /**
   * Each reads next to nothing, and the first three are the web page's. They have the table's name
   * first, and then that of its time.
   */
  private static final List<String> QUESTIONS =
      List.of(
          "SELECT min(%2$s), max(%2$s) FROM %1$s",
          "SELECT date_bin(INTERVAL '900 seconds', %2$s), count(*) FROM %1$s WHERE %2$s >= '1970-01-02T00:00:00Z' GROUP BY 1",
          "SELECT *, detected_level AS \"$level\", _seq AS \"$order\" FROM %s WHERE %s < '2200-01-01T00:00:00Z' ORDER BY %2$s DESC LIMIT 500",
          "SELECT count(*) FROM %s",
          "SELECT date_trunc('day', %2$s) AS day, count(*) FROM %1$s GROUP BY 1",
          "SELECT * FROM %s WHERE search('error') AND %s > '2200-01-01T00:00:00Z'",
          "SELECT %2$s, upper(attributes) FROM %1$s ORDER BY 1 DESC LIMIT 100");

  private static final Query.Limits LIMITS = new Query.Limits(500, 100_000, Query.Limits.NONE);

  private final Tables tables;
  private final QueryEngine engine;
  private final Background background = new Background("warm-up");
  private final QueryHandle handle = new QueryHandle(Duration.ofDays(1));

  private final CountDownLatch firstRounds = new CountDownLatch(1);

  WarmUp(Tables tables, QueryEngine engine) {
    this.tables = tables;
    this.engine = engine;
  }

  @Override
  public void afterPropertiesSet() {
    background.submit(
        () -> {
          try {
            largeTable().ifPresent(this::ask);
          } catch (RuntimeException e) {
            // A caller's query will meet the same fault, and has somebody to tell.
            LOG.debug("Not warming up", e);
          } finally {
            firstRounds.countDown();
          }
        });
  }

  @Override
  public void afterSingletonsInstantiated() {
    if (!Uninterruptibles.awaitUninterruptibly(firstRounds, LONGEST_DELAY)) {
      LOG.debug("Starting before the warm-up has come far");
    }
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
      if (turn == FIRST_ROUNDS * QUESTIONS.size()) {
        firstRounds.countDown();
      }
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
