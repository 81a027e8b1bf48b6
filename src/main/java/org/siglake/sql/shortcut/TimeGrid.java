package org.siglake.sql.shortcut;

import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.sql.plan.TimeConstants;
import org.siglake.sql.syntax.CastType;
import org.siglake.sql.syntax.Functions;
import org.siglake.sql.syntax.Trees;

/** Buckets of one width, within which a query cannot tell one time from another. */
record TimeGrid(long widthMicros, long originMicros) {
  private static final long DAY = TimeUnit.DAYS.toMicros(1);

  /** A longer interval may be one of months, whose lengths vary. */
  private static final long WIDEST = 27 * DAY;

  /**
   * The grid of a call of {@code date_trunc} or {@code date_bin} whose time is its second argument.
   */
  static Optional<TimeGrid> of(SqlCall call, TimeConstants times) {
    if (Functions.name(call).equals("date_trunc")) {
      return Trees.string(call.operand(0))
          .filter(unit -> call.operandCount() == 2)
          .flatMap(TimeGrid::ofUnit);
    }
    SqlParserPos position = call.getParserPosition();
    SqlNode epoch = Trees.cast(Trees.literal("1970-01-01", position), CastType.TIMESTAMP);
    SqlNode interval = Trees.cast(call.operand(0), CastType.INTERVAL);
    long width =
        times.ofConstant(SqlStdOperatorTable.PLUS.createCall(position, epoch, interval)).orElse(0);
    OptionalLong origin =
        call.operandCount() == 3 ? times.ofConstant(call.operand(2)) : OptionalLong.of(0);
    return width > 0 && width <= WIDEST && origin.isPresent()
        ? Optional.of(new TimeGrid(width, Math.floorMod(origin.getAsLong(), width)))
        : Optional.empty();
  }

  long startOf(long micros) {
    return micros - Math.floorMod(micros - originMicros, widthMicros);
  }

  private static Optional<TimeGrid> ofUnit(String unit) {
    long width =
        switch (unit.toLowerCase(Locale.ROOT)) {
          case "second" -> TimeUnit.SECONDS.toMicros(1);
          case "minute" -> TimeUnit.MINUTES.toMicros(1);
          case "hour" -> TimeUnit.HOURS.toMicros(1);
          case "day", "week", "month", "quarter", "year" -> DAY;
          default -> 0;
        };
    return width == 0 ? Optional.empty() : Optional.of(new TimeGrid(width, 0));
  }
}
