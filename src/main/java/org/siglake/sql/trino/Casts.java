package org.siglake.sql.trino;

import java.util.Locale;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlUtil;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.Trees;
import org.siglake.sql.tree.ValueType;

/** Casts in Trino's SQL, which reads and prints some values in a way of its own. */
final class Casts {
  private static final String WHOLE = "'\\A[-+]?[0-9]+\\z'";
  private static final String FRACTION = "'\\A[-+]?[0-9]+(\\.[0-9]+)?([eE][-+]?[0-9]+)?\\z'";

  /** Covers every other text that the embedded engine reads as a number. */
  private static final String NUMBER_LIKE =
      "'(?i)\\A\\s*[-+]?(0[xb]\\w+|inf|infinity|nan|(?=\\.?\\d)[\\d_]*\\.?[\\d_]*(e[-+]?[\\d_]*)?)\\s*\\z'";

  private Casts() {}

  static String of(SqlCall call, ValueType from) {
    CastType type = CastType.of(call);
    String cast = Functions.name(call) + "(%s AS " + typeName(type) + ")";
    boolean text = from == ValueType.TEXT || Trees.string(call.operand(0)).isPresent();
    boolean number = type.valueType() == ValueType.NUMBER && type != CastType.DECIMAL;
    if (type == CastType.TEXT && call.operandCount() == 2) {
      return toText("$1");
    } else if (number && text) {
      return toNumber(call, type, cast.formatted("$1"));
    } else if (number && type != CastType.DOUBLE && from == ValueType.NUMBER) {
      // Half of a double goes to the even neighbour here, and away from zero in Trino.
      return cast.formatted(
          "IF(typeof($1) = 'double' AND abs($1 % 1) = 0.5, 2 * round($1 / 2), $1)");
    } else if ((number && (from == ValueType.NUMBER || from == ValueType.BOOLEAN))
        || (from == ValueType.TIME && type.valueType() == ValueType.TIME)
        || SqlUtil.isNullLiteral(call.operand(0), false)) {
      return cast.formatted("$1");
    }
    throw TrinoSql.refuse(call, "this cast to " + type.name().toLowerCase(Locale.ROOT));
  }

  static String toText(String value) {
    return "IF(regexp_like(typeof(%s), '^(varchar|(small|big)?int|boolean|date|unknown)'), CAST(%s AS VARCHAR), %s)"
        .formatted(value, value, TrinoSql.fail("a fraction, a time, bytes or an array as text"));
  }

  private static String toNumber(SqlCall call, CastType type, String cast) {
    boolean lenient = Functions.name(call).equals("try_cast");
    String name = type.name().toLowerCase(Locale.ROOT);
    return "(CASE WHEN regexp_like($1, %s) THEN %s WHEN %s THEN %s END)"
        .formatted(
            type == CastType.DOUBLE ? FRACTION : WHOLE,
            cast,
            lenient ? "regexp_like($1, " + NUMBER_LIKE + ")" : "$1 IS NOT NULL",
            TrinoSql.fail("a cast to " + name + " of text that is not a plain " + name));
  }

  static String typeName(CastType type) {
    return switch (type) {
      case TEXT -> "VARCHAR";
      case TIMESTAMP -> "TIMESTAMP(6) WITH TIME ZONE";
      case BYTEA -> "VARBINARY";
      default -> type.name();
    };
  }
}
