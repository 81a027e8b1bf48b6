package org.siglake.storage.database;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.apache.commons.io.function.IORunnable;
import org.siglake.errors.SiglakeException;
import org.siglake.platform.Background;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Claims as rows in Postgres. A process renews those that it holds, so only those of a dead or
 * cut-off one expire. Thread-safe.
 */
public final class ExpiringClaims implements Claims, AutoCloseable {
  static final Duration TERM = Duration.ofSeconds(15);

  private static final Logger LOG = LoggerFactory.getLogger(ExpiringClaims.class);

  // Unlogged, so that a claim waits for no disk. A crash of Postgres then frees them all.
  private static final String CREATE =
      """
      CREATE UNLOGGED TABLE IF NOT EXISTS siglake_claims_v1 (
        subject TEXT PRIMARY KEY, holder TEXT NOT NULL, expires_millis BIGINT NOT NULL)""";
  private static final String TAKE =
      """
      INSERT INTO siglake_claims_v1 VALUES (?, ?, ?) ON CONFLICT (subject)
      DO UPDATE SET holder = excluded.holder, expires_millis = excluded.expires_millis
      WHERE siglake_claims_v1.expires_millis <= ? OR siglake_claims_v1.holder = excluded.holder""";
  private static final String RENEW =
      "UPDATE siglake_claims_v1 SET expires_millis = ? WHERE subject = ? AND holder = ?";
  private static final String RELEASE =
      "DELETE FROM siglake_claims_v1 WHERE subject = ? AND holder = ?";

  private final Statements database;
  private final Clock clock;
  private final UUID holder = UUID.randomUUID();
  private final Set<String> held = ConcurrentHashMap.newKeySet();
  private final Background renewal;

  public ExpiringClaims(DataSource database, Clock clock) {
    this.database = new Statements(database);
    this.clock = clock;
    this.database.create(CREATE);
    this.renewal = new Background("claims").every(TERM.dividedBy(3), this::renew);
  }

  @Override
  public boolean ifFree(String subject, IORunnable work) throws IOException {
    if (!held.add(subject)) {
      return false;
    }
    try {
      if (database.update(TAKE, subject, holder, expiry(), clock.millis()) == 0) {
        return false;
      }
      try {
        work.run();
      } finally {
        updateOrLetExpire(RELEASE, subject, holder);
      }
      return true;
    } finally {
      held.remove(subject);
    }
  }

  void renew() {
    held.forEach(subject -> updateOrLetExpire(RENEW, expiry(), subject, holder));
  }

  @Override
  public void close() {
    renewal.close();
  }

  private void updateOrLetExpire(String sql, Object... values) {
    try {
      database.update(sql, values);
    } catch (SiglakeException e) {
      LOG.debug("A claim is left to expire", e);
    }
  }

  private long expiry() {
    return clock.millis() + TERM.toMillis();
  }
}
