package org.siglake.retention;

import static java.util.Objects.requireNonNullElse;
import static org.siglake.platform.Roles.COMPACTOR;
import static org.siglake.platform.Roles.QUERY;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.IndexConfig;
import org.siglake.settings.Flag;
import org.siglake.settings.InvalidSettingException;
import org.siglake.settings.Settings;
import org.siglake.settings.UsedBy;
import org.siglake.settings.Values;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.Name;
import org.springframework.core.convert.converter.Converter;
import org.springframework.util.unit.DataSize;

/** How long rows, snapshots and files are kept. */
@ConfigurationProperties(Settings.PREFIX)
@UsedBy({COMPACTOR, QUERY, "retention-sweep"})
public record RetentionSettings(
    @Flag(
            help = "How long tables with no policy keep their rows, as in 30d. Default: for ever.",
            label = "AGE",
            converter = Age.class)
        @Nullable Duration defaultRetention,
    @Flag(
            help = "The most that all tables hold; the oldest days go first. Default: no limit.",
            converter = StoredSize.class)
        @Nullable DataSize maxStoredBytes,
    @UsedBy({COMPACTOR, QUERY, "retention-sweep", "purge-dropped", "audit-rotate"})
        @Name("cleanup-grace-secs")
        @Flag(
            help =
                "How long a file stays once it is not needed. Default: 300 more than a job may run.",
            min = 0)
        @Nullable Duration givenGrace,
    @UsedBy({COMPACTOR, "retention-sweep"})
        @DefaultValue("200")
        @Flag(help = "How many snapshots a busy table keeps.")
        int maxSnapshots,
    @UsedBy(COMPACTOR)
        @Name("max-consumer-lag-secs")
        @DefaultValue("86400")
        @Flag(help = "How long a committed WAL segment waits for a consumer.", min = 0)
        Duration maxConsumerLag,
    @Name("query-timeout-secs") Duration queryTimeout,
    @Name("batch-timeout-secs") Duration batchTimeout,
    @Name("audit-flush-secs") Duration auditFlush) {
  private static final Duration MARGIN = Duration.ofMinutes(5);

  /** In seconds. A policy may say more, which no sum of times could hold. */
  private static final long LONGER_THAN_ALL_TIME = Duration.ofDays(365_000).toSeconds();

  public RetentionSettings {
    Duration longestQuery = Collections.max(List.of(queryTimeout, batchTimeout));
    if (givenGrace != null && givenGrace.compareTo(longestQuery) <= 0) {
      throw new InvalidSettingException(
          ("--cleanup-grace-secs is %d, but a query or a job may read a file for %d s. Raise it, or"
                  + " lower --query-timeout-secs and --batch-timeout-secs.")
              .formatted(givenGrace.toSeconds(), longestQuery.toSeconds()));
    }
  }

  /** How long a file stays once it is not current; longer than any query or job may run. */
  public Duration grace() {
    return requireNonNullElse(
        givenGrace, Collections.max(List.of(queryTimeout, batchTimeout)).plus(MARGIN));
  }

  /** How long after its end a query is in {@code query_audit} at the latest. */
  public Duration auditDelay() {
    return auditFlush.multipliedBy(2);
  }

  /** The retention in force, as one line for people. */
  public String describe() {
    String age = defaultRetention == null ? "for ever" : "for " + text(defaultRetention);
    String size =
        maxStoredBytes == null
            ? "no limit on size"
            : "the oldest go once all tables exceed " + text(maxStoredBytes);
    return "rows stay %s unless their table has a policy; %s".formatted(age, size);
  }

  /** How long a table keeps its rows, unless that is for ever. */
  public Optional<Duration> period(IndexConfig config) {
    return Optional.ofNullable(config.retention())
        .map(policy -> Duration.ofSeconds(Math.min(policy.periodSecs(), LONGER_THAN_ALL_TIME)))
        .or(() -> Optional.ofNullable(defaultRetention));
  }

  /** The time before which a table's rows have expired. */
  Instant horizon(IndexConfig config, Instant now) {
    return period(config).map(now::minus).orElse(Instant.MIN);
  }

  /** Whether retention may ever take rows out of a table. */
  public boolean appliesTo(IndexConfig config) {
    return maxStoredBytes != null || period(config).isPresent();
  }

  /** How late clean-up may be, so that one commit or one check does the work of many. */
  public Duration slack() {
    return grace().dividedBy(20);
  }

  private static String text(Duration age) {
    if (age.toSecondsPart() != 0) {
      return age.toSeconds() + "s";
    }
    if (age.toMinutesPart() != 0) {
      return age.toMinutes() + "m";
    }
    return age.toHoursPart() != 0 ? age.toHours() + "h" : age.toDays() + "d";
  }

  private static String text(DataSize size) {
    List<String> units = List.of("bytes", "KiB", "MiB", "GiB", "TiB", "PiB");
    int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(size.toBytes())) / 10;
    BigDecimal number =
        BigDecimal.valueOf(size.toBytes())
            .divide(BigDecimal.valueOf(1L << (10 * power)), 2, RoundingMode.HALF_UP);
    return number.stripTrailingZeros().toPlainString() + " " + units.get(power);
  }

  /** A small bare number is refused: meant as gigabytes, 500 would lose all. */
  static final class StoredSize implements Converter<String, DataSize> {
    @Override
    public DataSize convert(String text) {
      DataSize size = Values.size(text);
      if (size.toKilobytes() == 0 && text.matches("[0-9. ]+")) {
        throw new IllegalArgumentException(
            "'%1$s' means bytes, which would delete every row. Give a unit, as in %1$sGiB"
                .formatted(text));
      }
      return size;
    }
  }

  /** A whole number and its unit. A bare number is refused: taken as seconds, 30 would lose all. */
  static final class Age implements Converter<String, Duration> {
    private static final Pattern AGE = Pattern.compile("([1-9][0-9]{0,8})([smhd])");

    @Override
    public Duration convert(String text) {
      Matcher age = AGE.matcher(text);
      if (!age.matches()) {
        throw new IllegalArgumentException(
            "'%s' is not an age such as 30d, 12h, 90m or 3600s".formatted(text));
      }
      long count = Long.parseLong(age.group(1));
      return switch (age.group(2)) {
        case "d" -> Duration.ofDays(count);
        case "h" -> Duration.ofHours(count);
        case "m" -> Duration.ofMinutes(count);
        default -> Duration.ofSeconds(count);
      };
    }
  }
}
