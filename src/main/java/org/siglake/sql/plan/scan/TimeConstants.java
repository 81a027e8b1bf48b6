package org.siglake.sql.plan.scan;

import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.siglake.model.Instants;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.Trees;

/** Evaluates constant times, so that a bound prunes by the very value that the engine compares. */
@FunctionalInterface
public interface TimeConstants {
  Pattern PLAIN_UTC =
      Pattern.compile(
          "(19|2\\d)\\d\\d-\\d\\d-\\d\\dT([01]\\d|2[0-3])(:[0-5]\\d){2}(\\.\\d{1,6})?Z");

  /** Microseconds since the epoch, or nothing if the expression is null or not a time. */
  OptionalLong micros(SqlNode constant);

  /** As {@link #micros}, for any expression. */
  default OptionalLong ofConstant(SqlNode node) {
    boolean isCast =
        Functions.name(node).equals("cast") && CastType.of((SqlCall) node) == CastType.TIMESTAMP;
    OptionalLong plain =
        Trees.string(isCast ? ((SqlCall) node).<SqlNode>operand(0) : node)
            .map(TimeConstants::ofUtc)
            .orElse(OptionalLong.empty());
    boolean varies =
        Trees.contains(node, part -> part instanceof SqlIdentifier || Trees.isUnsteady(part));
    return plain.isPresent() || varies ? plain : micros(node);
  }

  /** The time that lies an interval after the epoch, and so has its length as its value. */
  static SqlNode afterEpoch(SqlNode interval) {
    SqlNode epoch = Trees.literal("1970-01-01", interval.getParserPosition());
    return Trees.call(
        SqlStdOperatorTable.PLUS,
        Trees.cast(epoch, CastType.TIMESTAMP),
        Trees.cast(interval, CastType.INTERVAL));
  }

  /** The form that programs write, which every engine reads alike, needs no trip to one. */
  private static OptionalLong ofUtc(String text) {
    try {
      return PLAIN_UTC.matcher(text).matches()
          ? OptionalLong.of(Instants.toMicros(Instant.parse(text)))
          : OptionalLong.empty();
    } catch (DateTimeParseException noSuchDay) {
      return OptionalLong.empty();
    }
  }
}
