package org.siglake.sql.optimizer;

import com.google.common.math.LongMath;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.calcite.sql.SqlCall;
import org.siglake.sql.plan.scan.TimeConstants;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.Trees;

/**
 * Buckets of one width, within which a query cannot tell one time from another.
 *
 * @param exact whether they are the query's own, which one of weeks or months only joins
 * @param closed whether a row at the very start of one belongs to the one before
 */
record TimeGrid(long widthMicros, long originMicros, boolean exact, boolean closed) {
  /** The functions that put the time in their second argument on a grid. */
  static final Set<String> FUNCTIONS = Set.of("date_trunc", "date_bin", Functions.CLOSED_BIN);

  private static final long DAY = TimeUnit.DAYS.toMicros(1);

  /** A longer interval may be one of months, whose lengths vary. */
  private static final long WIDEST = 27 * DAY;

  private static final Map<String, Duration> WIDTHS =
      Map.of(
          "second",
          Duration.ofSeconds(1),
          "minute",
          Duration.ofMinutes(1),
          "hour",
          Duration.ofHours(1),
          "day",
          Duration.ofDays(1));
  private static final Set<String> OF_WHOLE_DAYS = Set.of("week", "month", "quarter", "year");

  /** The grid of a call of one of the {@link #FUNCTIONS}. */
  static Optional<TimeGrid> of(SqlCall call, TimeConstants times) {
    if (Functions.name(call).equals("date_trunc")) {
      return Trees.string(call.operand(0))
          .filter(unit -> call.operandCount() == 2)
          .flatMap(TimeGrid::ofUnit);
    }
    long width = times.ofConstant(TimeConstants.afterEpoch(call.operand(0))).orElse(0);
    OptionalLong origin =
        call.operandCount() >= 3 ? times.ofConstant(call.operand(2)) : OptionalLong.of(0);
    if (width <= 0 || origin.isEmpty()) {
      return Optional.empty();
    }
    long offset = Math.floorMod(origin.getAsLong(), width);
    boolean closed = Functions.name(call).equals(Functions.CLOSED_BIN);
    return Optional.of(
        width <= WIDEST
            ? new TimeGrid(width, offset, true, closed)
            : new TimeGrid(LongMath.gcd(LongMath.gcd(width, DAY), offset), 0, false, closed));
  }

  long startOf(long micros) {
    return micros - Math.floorMod(micros - originMicros, widthMicros);
  }

  private static Optional<TimeGrid> ofUnit(String unit) {
    String name = unit.toLowerCase(Locale.ROOT);
    return Optional.ofNullable(WIDTHS.get(OF_WHOLE_DAYS.contains(name) ? "day" : name))
        .map(
            width ->
                new TimeGrid(
                    TimeUnit.MICROSECONDS.convert(width), 0, WIDTHS.containsKey(name), false));
  }
}
