package org.siglake.retention;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.IndexConfig;

/**
 * How long things are kept.
 *
 * @param grace how long a file stays once it is not current; longer than any query or job may run
 * @param maxSnapshots how many snapshots a table keeps, if that many are younger than the grace
 * @param maxConsumerLag how long a committed segment waits for a consumer of the WAL
 * @param auditDelay how long after its end a query is in {@code query_audit} at the latest
 * @param defaultRetention for tables with no policy of their own; null keeps their rows for ever
 */
public record RetentionSettings(
    Duration grace,
    int maxSnapshots,
    Duration maxConsumerLag,
    Duration auditDelay,
    @Nullable Duration defaultRetention) {
  /** In seconds. A policy may say more, which no sum of times could hold. */
  private static final long LONGER_THAN_ALL_TIME = Duration.ofDays(365_000).toSeconds();

  /** How long a table keeps its rows, unless that is for ever. */
  Optional<Duration> period(IndexConfig config) {
    return Optional.ofNullable(config.retention())
        .map(policy -> Duration.ofSeconds(Math.min(policy.periodSecs(), LONGER_THAN_ALL_TIME)))
        .or(() -> Optional.ofNullable(defaultRetention));
  }

  /** How late clean-up may be, so that one commit or one check does the work of many. */
  Duration slack() {
    return grace.dividedBy(20);
  }
}
