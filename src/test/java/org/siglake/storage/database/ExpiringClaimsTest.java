package org.siglake.storage.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.time.Duration;
import javax.sql.DataSource;
import org.apache.commons.io.function.IORunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.siglake.testing.Services;
import org.siglake.testing.SteppingClock;

@Tag("services")
class ExpiringClaimsTest {
  private static final String LOGS = "drain acme/logs";
  private static final Duration MOST_OF_A_TERM = ExpiringClaims.TERM.minusMillis(1);

  private final DataSource database = new Services().database();
  private final SteppingClock ourClock = new SteppingClock();
  private final SteppingClock theirClock = new SteppingClock();
  private final ExpiringClaims ours = new ExpiringClaims(database, ourClock);
  private final ExpiringClaims theirs = new ExpiringClaims(database, theirClock);

  @AfterEach
  void close() {
    ours.close();
    theirs.close();
  }

  @Test
  void keepsOthersOutOfOneSubjectUntilTheWorkEndsOrFails() throws IOException {
    IORunnable work =
        () -> {
          assertThat(isFree(theirs, LOGS)).isFalse();
          assertThat(isFree(ours, LOGS)).isFalse();
          assertThat(isFree(theirs, "drain other/logs")).isTrue();
          throw new IOException("failed");
        };
    assertThatIOException().isThrownBy(() -> ours.ifFree(LOGS, work)).withMessage("failed");
    assertThat(isFree(theirs, LOGS)).isTrue();
  }

  @Test
  void lastsOneTermFromItsLastRenewal() throws IOException {
    IORunnable work =
        () -> {
          ourClock.advance(MOST_OF_A_TERM);
          ours.renew();
          theirClock.advance(MOST_OF_A_TERM.multipliedBy(2));
          assertThat(isFree(theirs, LOGS)).isFalse();
          theirClock.advance(MOST_OF_A_TERM);
          assertThat(isFree(theirs, LOGS)).isTrue();
        };
    assertThat(ours.ifFree(LOGS, work)).isTrue();
  }

  @Test
  void holderThatWasOverruledLeavesItsSuccessorsClaimAlone() throws IOException {
    Statements rows = new Statements(database);
    ours.ifFree(LOGS, () -> rows.update("UPDATE siglake_claims_v1 SET holder = 'successor'"));
    assertThat(isFree(ours, LOGS)).isFalse();
  }

  private static boolean isFree(Claims claims, String subject) throws IOException {
    return claims.ifFree(subject, () -> {});
  }
}
