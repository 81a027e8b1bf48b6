package org.siglake.query.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.siglake.mapping.IndexLimit;
import org.siglake.query.SqlRequest;
import org.siglake.query.jobs.Job.Status;
import org.siglake.security.Identity;
import org.siglake.sql.Cost;
import org.siglake.sql.QueryOutcome;
import org.siglake.storage.LocalDisk;
import org.siglake.storage.database.CatalogDatabase;
import org.siglake.tenancy.TenantId;
import org.siglake.testing.SteppingClock;

/** Of the servers that act on one state of a job, only one succeeds. */
class JobStoreTest {
  private static final TenantId TENANT = new TenantId("Shop");
  private static final Cost COST = new Cost(1, 2, 0.5, "small", true, 3, 4, List.of("a warning"));
  private static final QueryOutcome OUTCOME =
      new QueryOutcome(5, false, COST, new QueryOutcome.Stats(6, 7, 8, "scan"));

  @Test
  void aServerThatWasGivenUpCannotTouchItsJob(@TempDir Path directory) throws IOException {
    try (HikariDataSource database =
        CatalogDatabase.open(new LocalDisk(), directory.resolve("catalog.db"))) {

      SteppingClock clock = new SteppingClock();
      JobStore one = new JobStore(database, clock);
      JobStore other = new JobStore(database, clock);
      SqlRequest request =
          new SqlRequest(
              "SELECT '\0é'",
              null,
              "csv",
              false,
              "batch",
              "trino",
              null,
              true,
              Map.of("timeout_seconds", 9),
              null,
              null);
      Submission submission =
          new Submission(
              new Identity(TENANT, "tester", "tester@example.com"),
              "/api/v1/sql",
              clock.instant(),
              request);

      UUID id = one.add(submission, COST);
      Job pending = other.open().get(0);
      assertThat(other.submission(pending)).contains(submission);
      assertThat(other.find(new TenantId("shop"), id)).isEmpty();
      assertThat(other.usage(TENANT)).isEqualTo(new JobStore.Usage(1, 0));

      Job silent = one.claim(pending).orElseThrow();
      assertThat(other.claim(pending)).isEmpty();
      assertThat(other.putBackLost(silent)).isTrue();
      Job successor = other.claim(other.open().get(0)).orElseThrow();
      assertThat(one.keepAlive(silent)).isFalse();
      assertThat(one.succeed(silent, OUTCOME, 1)).isFalse();
      assertThat(other.keepAlive(successor)).isTrue();
      assertThat(other.succeed(successor, OUTCOME, 1L << 40)).isTrue();
      assertThat(one.fail(successor, Status.CANCELLED, "Too late.")).isFalse();

      assertThat(one.usage(TENANT)).isEqualTo(new JobStore.Usage(0, 1L << 40));
      assertThat(one.submission(pending)).isEmpty();
      Job ended = one.ended().get(0);
      assertThat(ended.report())
          .isEqualTo(new Job.Report(COST, OUTCOME, null, List.of(), IndexLimit.ALL));
      one.remove(ended);
      assertThat(other.find(TENANT, id)).isEmpty();
    }
  }
}
