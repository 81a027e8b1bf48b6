package org.siglake.sql.trino;

import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.siglake.model.Instants;
import org.siglake.sql.plan.ExpressionTypes;
import org.siglake.sql.plan.scan.TimeConstants;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.Trees;
import org.siglake.sql.tree.ValueType;

/**
 * Times in Trino's SQL. The embedded engine works out the constants, so that they are read alike.
 * Trino's own intervals drop microseconds, and so no interval is ever a value there.
 */
record Times(TimeConstants constants, ExpressionTypes types) {
  private static final DateTimeFormatter LITERAL =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /** An interval that is as long at any time. */
  private static final Pattern FIXED =
      Pattern.compile(
          "(?i)(?: *+-?[\\d.]++ *+(?:(?:millisecond|second|sec|minute|min|hour|day|week)s?|ms|[smhdw]))++");

  private static final Set<String> UNITS =
      Set.of("minute", "hour", "day", "week", "month", "quarter", "year");

  private static final String TIME = "CAST($2 AS " + Casts.typeName(CastType.TIMESTAMP) + ")";
  private static final String MILLISECOND = "INTERVAL '0.001' SECOND";

  /** The literal for a call, if it gives a time that is the same in every row. */
  Optional<String> constant(SqlCall call) {
    boolean cast = Functions.name(call).endsWith("cast");
    if (cast && CastType.of(call).valueType() != ValueType.TIME) {
      return Optional.empty();
    }
    boolean date = cast && CastType.of(call) == CastType.DATE;
    return micros(call).map(micros -> date ? "date(" + literal(micros) + ")" : literal(micros));
  }

  /** The template of a sum or a difference, if a time takes part in it. */
  Optional<String> sum(SqlCall call) {
    boolean timeFirst = types.ofOperand(call, 0) == ValueType.TIME;
    if (!timeFirst && types.ofOperand(call, 1) != ValueType.TIME) {
      return Optional.empty();
    }
    int other = timeFirst ? 1 : 0;
    if (types.ofOperand(call, other) != ValueType.INTERVAL) {
      throw TrinoSql.refuse(call, "arithmetic on a time with anything but an interval");
    }
    int sign = call.getKind() == SqlKind.MINUS ? -1 : 1;
    String time = timeFirst ? TIME.replace("$2", "$1") : TIME;
    return constant(call)
        .or(
            () ->
                Optional.of(
                    "(%s + %s * (%s))"
                        .formatted(time, MILLISECOND, sign * millis(call.operand(other)))));
  }

  String frameBound(SqlNode bound) {
    return bound instanceof SqlNumericLiteral
        ? "$1"
        : "INTERVAL '" + BigDecimal.valueOf(millis(bound), 3).toPlainString() + "' SECOND";
  }

  String bin(SqlCall call) {
    long width = millis(call.operand(0));
    Optional<Long> start = call.operandCount() == 3 ? micros(call.operand(2)) : Optional.of(0L);
    if (width <= 0 || start.filter(micros -> micros % 1000 == 0).isEmpty()) {
      throw TrinoSql.refuse(call, "date_bin with this width or origin");
    }
    String origin = literal(start.orElseThrow());
    String time = "date_trunc('millisecond', " + TIME + ")";
    // The remainder has the sign of the dividend, which is negative before the origin.
    return "(%1$s - %2$s * ((date_diff('millisecond', %3$s, %1$s) %% %4$s + %4$s) %% %4$s))"
        .formatted(time, MILLISECOND, origin, width);
  }

  static String truncation(SqlCall call) {
    String unit = unit(call);
    if (call.operandCount() > 2 || !(UNITS.contains(unit) || unit.equals("second"))) {
      throw TrinoSql.refuse(call, "date_trunc with this unit, or with a zone");
    }
    return "date_trunc('" + unit + "', " + TIME + ")";
  }

  static String part(SqlCall call) {
    String unit = unit(call);
    if (UNITS.contains(unit) || unit.equals("doy")) {
      return unit + "(" + TIME + ")";
    }
    return switch (unit) {
      case "dow" -> "(day_of_week($2) % 7)";
      case "epoch" -> "to_unixtime(" + TIME + ")";
      default -> throw TrinoSql.refuse(call, "the part " + unit + " of a time");
    };
  }

  private static String unit(SqlCall call) {
    return Trees.stringArgument(call, 0).toLowerCase(Locale.ROOT);
  }

  private long millis(SqlNode interval) {
    boolean cast = Functions.name(interval).equals("cast");
    SqlNode text = cast ? ((SqlCall) interval).operand(0) : interval;
    return Trees.string(text)
        .filter(FIXED.asMatchPredicate())
        .flatMap(fixed -> micros(TimeConstants.afterEpoch(text)))
        .filter(micros -> micros % 1000 == 0)
        .map(micros -> micros / 1000)
        .orElseThrow(
            () ->
                TrinoSql.refuse(
                    interval, "an interval other than a constant of milliseconds to weeks"));
  }

  private Optional<Long> micros(SqlNode time) {
    if (Trees.contains(time, Times::varies)) {
      return Optional.empty();
    }
    return constants.micros(time).stream().boxed().findFirst();
  }

  private static boolean varies(SqlNode node) {
    return node instanceof SqlIdentifier
        || Trees.isUnsteady(node)
        || (node instanceof SqlCall call && call.getOperator().isAggregator());
  }

  private static String literal(long micros) {
    return "TIMESTAMP '" + LITERAL.format(Instants.ofMicros(micros)) + " UTC'";
  }
}
