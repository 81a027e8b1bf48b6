package org.siglake.sql.plan;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.Trees;
import org.siglake.sql.tree.ValueType;

/**
 * Respells a time such as {@code '2026-03-01 10:00 +02:00'}, whose offset the engine cannot read.
 */
final class OffsetLiterals {
  private static final Pattern APART =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d[T ][\\d:.]++) ++(?:UTC|GMT)?([+-]\\d\\d(?::?\\d\\d)?)");

  private OffsetLiterals() {}

  /** Takes a validated tree. A string that is not used as a time stays as it is. */
  static void respell(SqlNode query, Validator validator) {
    if (Trees.contains(
        query, node -> Trees.string(node).filter(APART.asMatchPredicate()).isPresent())) {
      ExpressionTypes types = new ExpressionTypes(validator, query);
      Trees.forEach(
          query,
          node -> {
            if (node instanceof SqlCall call && readsTimes(call, types)) {
              Trees.replaceSides(call, OffsetLiterals::joined);
            }
          });
    }
  }

  private static boolean readsTimes(SqlCall call, ExpressionTypes types) {
    return switch (Functions.name(call)) {
      case "cast", "try_cast" -> CastType.of(call) == CastType.TIMESTAMP;
      case "to_timestamp" -> call.operandCount() == 1;
      case "date_trunc", "date_bin", "time_bucket", "timezone", "at_time_zone" -> true;
      default -> Trees.isComparison(call) && types.hasOperand(call, ValueType.TIME);
    };
  }

  private static SqlNode joined(SqlNode operand) {
    return Trees.string(operand)
        .map(APART::matcher)
        .filter(Matcher::matches)
        .map(time -> Trees.literal(time.group(1) + time.group(2), operand.getParserPosition()))
        .orElse(operand);
  }
}
