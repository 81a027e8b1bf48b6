package org.siglake.query.tail;

import java.time.Clock;
import java.time.Duration;
import org.siglake.platform.RoleComponent;
import org.siglake.platform.Roles;
import org.siglake.query.QueryCall;
import org.siglake.wal.WalSettings;

/**
 * Gives a reader each row that arrives, once and whatever its event time. The reader holds the
 * state, so any query server can answer, also after a restart. Thread-safe.
 */
@RoleComponent(Roles.QUERY)
public record TailService(WalSettings wal, Clock clock) {
  /** For a slow disk, a writer that has died, and servers whose clocks differ. */
  private static final Duration SLACK = Duration.ofSeconds(10);

  public TailPage next(QueryCall call, TailQuery query) {
    TailPoll poll = new TailPoll(call, query, clock);
    return query.cursor() == null
        ? poll.first()
        : poll.after(
            TailCursor.parse(query.cursor()), clock.instant().minus(wal.maxAge()).minus(SLACK));
  }
}
