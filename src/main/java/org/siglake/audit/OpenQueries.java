package org.siglake.audit;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import javax.sql.DataSource;
import org.siglake.model.Instants;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.storage.database.Statements;
import org.siglake.tenancy.TenantId;

/**
 * Tells a compactor, through the catalog database, how long ago the queries arrived that the query
 * servers have yet to write to {@code query_audit}. Thread-safe.
 */
@RoleComponent({Roles.COMPACTOR, Roles.QUERY})
public final class OpenQueries {
  private static final String CREATE_TABLE =
      """
      CREATE TABLE IF NOT EXISTS siglake_open_queries_v1 (
        notice VARCHAR(36) NOT NULL, tenant VARCHAR(128) NOT NULL,
        oldest_us BIGINT NOT NULL, expires_us BIGINT NOT NULL, PRIMARY KEY (notice, tenant))""";

  private final Statements database;
  private final Clock clock;
  private String lastNotice = "";

  public OpenQueries(DataSource database, Clock clock) {
    this.database = new Statements(database);
    this.clock = clock;
    this.database.create(CREATE_TABLE);
  }

  /** When the oldest of a tenant's arrived, on any server. */
  public Optional<Instant> oldest(TenantId tenant) {
    return database
        .select(
            "SELECT oldest_us FROM siglake_open_queries_v1 WHERE tenant = ? AND expires_us > ?",
            row -> Instants.ofMicros(row.getLong(1)),
            tenant,
            Instants.toMicros(clock.instant()))
        .stream()
        .min(Comparator.naturalOrder());
  }

  /**
   * Replaces what this process has said before. An idle one writes nothing.
   *
   * @param validity after which a process that has said no more is taken for dead
   */
  public synchronized void publish(Map<TenantId, Instant> oldest, Duration validity) {
    Instant now = clock.instant();
    String notice = oldest.isEmpty() ? "" : UUID.randomUUID().toString();
    oldest.forEach(
        (tenant, arrived) ->
            database.update(
                "INSERT INTO siglake_open_queries_v1 VALUES (?, ?, ?, ?)",
                notice,
                tenant,
                Instants.toMicros(arrived),
                Instants.toMicros(now.plus(validity))));
    if (!lastNotice.isEmpty()) {
      database.update(
          "DELETE FROM siglake_open_queries_v1 WHERE notice = ? OR expires_us < ?",
          lastNotice,
          Instants.toMicros(now));
    }
    lastNotice = notice;
  }
}
