package org.siglake.query.jobs;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import com.google.common.collect.ObjectArrays;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.siglake.audit.UnauditedQueries;
import org.siglake.model.Instants;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.query.format.Format;
import org.siglake.query.jobs.Job.Status;
import org.siglake.sql.Cost;
import org.siglake.sql.QueryOutcome;
import org.siglake.sql.SourceTable;
import org.siglake.storage.database.CatalogDatabase;
import org.siglake.storage.database.Statements;
import org.siglake.tenancy.TenantId;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * The jobs of all servers, in the catalog database, in SQL that SQLite and Postgres both take.
 * Thread-safe.
 *
 * <p>Each change is one statement that applies only to the state that its author saw, and returns
 * whether it did. So servers need no lock between them.
 */
@RoleComponent(Roles.QUERY)
final class JobStore implements UnauditedQueries.Jobs {
  private static final String CREATE_TABLE =
      """
      CREATE TABLE IF NOT EXISTS siglake_jobs_v1 (
        tenant VARCHAR(128) NOT NULL, id VARCHAR(36) NOT NULL, format VARCHAR(16) NOT NULL,
        status VARCHAR(16) NOT NULL, attempt INTEGER NOT NULL, losses INTEGER NOT NULL,
        submitted_us BIGINT NOT NULL, started_us BIGINT NOT NULL, updated_us BIGINT NOT NULL,
        result_bytes BIGINT NOT NULL, report TEXT NOT NULL, submission TEXT NOT NULL,
        PRIMARY KEY (tenant, id))""";
  private static final String CREATE_INDEX =
      "CREATE INDEX IF NOT EXISTS siglake_jobs_v1_status ON siglake_jobs_v1 (status, updated_us)";
  private static final String SELECT =
      "SELECT tenant, id, format, status, attempt, losses, submitted_us, started_us, updated_us,"
          + " result_bytes, report FROM siglake_jobs_v1 WHERE ";
  private static final String ONE = "tenant = ? AND id = ?";
  private static final String OPEN = "status IN ('pending', 'running')";
  private static final String ENDED = "status IN ('succeeded', 'failed', 'cancelled', 'timeout')";

  private static final JsonMapper JSON =
      JsonMapper.builder().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS).build();

  /** What a tenant's jobs hold. */
  record Usage(long openJobs, long resultBytes) {}

  private final Statements database;
  private final Clock clock;

  JobStore(DataSource database, Clock clock) {
    this.database = new Statements(database);
    this.clock = clock;
    this.database.create(CREATE_TABLE);
    this.database.create(CREATE_INDEX);
  }

  UUID add(Submission submission, Cost estimate) {
    UUID id = UUID.randomUUID();
    long now = now();
    database.update(
        "INSERT INTO siglake_jobs_v1 VALUES (?, ?, ?, 'pending', 0, 0, ?, 0, ?, 0, ?, ?)",
        submission.caller().tenant(),
        id,
        submission.request().resultFormat(),
        now,
        now,
        JSON.writeValueAsString(
            new Job.Report(estimate, null, null, null, submission.caller().limit())),
        JSON.writeValueAsString(submission));
    return id;
  }

  Optional<Job> find(TenantId tenant, UUID id) {
    return database.select(SELECT + ONE, JobStore::job, tenant, id).stream().findAny();
  }

  /** Nothing once the job has ended. */
  Optional<Submission> submission(Job job) {
    return database
        .select(
            "SELECT submission FROM siglake_jobs_v1 WHERE " + ONE + " AND " + OPEN,
            JobStore::submission,
            job.tenant(),
            job.id())
        .stream()
        .findAny();
  }

  @Override
  public Map<TenantId, Instant> oldestOpen() {
    return database
        .select("SELECT submission FROM siglake_jobs_v1 WHERE " + OPEN, JobStore::submission)
        .stream()
        .collect(
            Collectors.toMap(
                open -> open.caller().tenant(), Submission::arrived, Comparators::min));
  }

  /** The jobs that are pending or running, oldest first. */
  List<Job> open() {
    return database.select(SELECT + OPEN + " ORDER BY submitted_us", JobStore::job);
  }

  List<Job> ended() {
    return database.select(SELECT + ENDED, JobStore::job);
  }

  Usage usage(TenantId tenant) {
    return database
        .select(
            "SELECT count(CASE WHEN "
                + OPEN
                + " THEN 1 END), coalesce(sum(result_bytes), 0)"
                + " FROM siglake_jobs_v1 WHERE tenant = ?",
            row -> new Usage(row.getLong(1), row.getLong(2)),
            tenant)
        .get(0);
  }

  /** Starts a pending job, and returns it as it runs. */
  Optional<Job> claim(Job pending) {
    long now = now();
    if (!change(
        pending,
        "status = 'running', attempt = attempt + 1, started_us = ?, updated_us = ?",
        now,
        now)) {
      return Optional.empty();
    }
    return find(pending.tenant(), pending.id())
        .filter(job -> job.status() == Status.RUNNING && job.attempt() == pending.attempt() + 1);
  }

  boolean keepAlive(Job running) {
    return change(running, "updated_us = ?", now());
  }

  /** For a server that stops in good order. */
  boolean putBack(Job running) {
    return change(running, "status = 'pending', started_us = 0");
  }

  /** For a job whose server has gone silent. */
  boolean putBackLost(Job running) {
    return change(running, "status = 'pending', started_us = 0, losses = losses + 1");
  }

  boolean succeed(Job running, QueryOutcome outcome, long resultBytes) {
    return end(
        running,
        Status.SUCCEEDED,
        new Job.Report(outcome.cost(), outcome, null, sources(running), running.report().limit()),
        resultBytes);
  }

  boolean fail(Job job, Status status, String error) {
    return end(
        job,
        status,
        new Job.Report(job.report().estimate(), null, error, sources(job), job.report().limit()),
        0);
  }

  /** Makes a job that has ended one that has no result, and no text that may quote a row. */
  void withdraw(Job ended, String reason) {
    change(
        ended,
        "status = ?, result_bytes = 0, report = ?, submission = ''",
        ended.status() == Status.SUCCEEDED ? Status.FAILED : ended.status(),
        JSON.writeValueAsString(
            new Job.Report(
                ended.report().estimate(), null, reason, List.of(), ended.report().limit())));
    CatalogDatabase.forgetOldRows(database);
  }

  void recordSources(Job ended) {
    change(ended, "report = ?", JSON.writeValueAsString(ended.report()));
  }

  void remove(Job job) {
    database.update("DELETE FROM siglake_jobs_v1 WHERE " + ONE, job.tenant(), job.id());
  }

  private boolean end(Job job, Status status, Job.Report report, long resultBytes) {
    // It may not have got as far as to know its tables, whose erasure would take its text away.
    String forgetting = status == Status.SUCCEEDED ? "" : ", submission = ''";
    return change(
        job,
        "status = ?, updated_us = ?, result_bytes = ?, report = ?" + forgetting,
        status,
        now(),
        resultBytes,
        JSON.writeValueAsString(report));
  }

  private boolean change(Job seen, String assignments, Object... values) {
    Object[] state = {seen.tenant(), seen.id(), seen.status(), seen.attempt()};
    String sql =
        "UPDATE siglake_jobs_v1 SET "
            + assignments
            + " WHERE "
            + ONE
            + " AND status = ? AND attempt = ?";
    return database.update(sql, ObjectArrays.concat(values, state, Object.class)) == 1;
  }

  private static List<SourceTable> sources(Job job) {
    return requireNonNullElse(job.report().sources(), List.of());
  }

  private static Submission submission(ResultSet row) throws SQLException {
    return JSON.readValue(row.getString(1), Submission.class);
  }

  private static Job job(ResultSet row) throws SQLException {
    long started = row.getLong("started_us");
    return new Job(
        new TenantId(row.getString("tenant")),
        UUID.fromString(row.getString("id")),
        Format.named(row.getString("format")).orElseThrow(),
        Status.valueOf(row.getString("status").toUpperCase(Locale.ROOT)),
        row.getInt("attempt"),
        row.getInt("losses"),
        Instants.ofMicros(row.getLong("submitted_us")),
        started == 0 ? null : Instants.ofMicros(started),
        Instants.ofMicros(row.getLong("updated_us")),
        row.getLong("result_bytes"),
        JSON.readValue(row.getString("report"), Job.Report.class));
  }

  private long now() {
    return Instants.toMicros(clock.instant());
  }
}
