package org.siglake.sql.duckdb;

import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.AS;

import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.siglake.sql.syntax.SqlErrors;
import org.siglake.sql.syntax.Trees;

/** Each operator in DuckDB's SQL, with {@code $1} for its first operand. */
final class OperatorTemplates {
  private OperatorTemplates() {}

  static String of(SqlCall call) {
    String name = call.getOperator().getName();
    return switch (call.getKind()) {
      case ROW -> "($*)";
      case DESCENDING, NULLS_FIRST, NULLS_LAST, PRECEDING, FOLLOWING -> "$1 " + name;
      // Calcite adds these around a subquery and around the shared columns of JOIN ... USING.
      case SCALAR_QUERY, AS, CAST -> "$1";
      case COALESCE -> "coalesce($*)";
      // DuckDB's "/" gives a double for two integers; its "//" truncates them and only them.
      case DIVIDE -> "($1 // $2)";
      case BETWEEN -> between((SqlBetweenOperator) call.getOperator());
      case LIKE -> like(call);
      case POSIX_REGEX_CASE_SENSITIVE -> negated(name, "regexp_matches($1, $2)");
      case POSIX_REGEX_CASE_INSENSITIVE -> negated(name, "regexp_matches($1, $2, 'i')");
      default ->
          switch (call.getOperator().getSyntax()) {
            case BINARY -> "($1 " + name + " $2)";
            case PREFIX -> "(" + name + " $1)";
            case POSTFIX -> "($1 " + name + ")";
            default -> throw SqlErrors.at(call, name + " is not supported.");
          };
    };
  }

  private static String between(SqlBetweenOperator between) {
    String test =
        between.flag == SqlBetweenOperator.Flag.SYMMETRIC
            ? "($1 BETWEEN $2 AND $3 OR $1 BETWEEN $3 AND $2)"
            : "($1 BETWEEN $2 AND $3)";
    return between.isNegated() ? "(NOT " + test + ")" : test;
  }

  /** A backslash escapes by default, but ESCAPE costs DuckDB its fast paths, so only if needed. */
  private static String like(SqlCall like) {
    String test = "($1 " + like.getOperator().getName() + " $2";
    if (like.operandCount() == 3) {
      return test + " ESCAPE $3)";
    }
    boolean plain = Trees.string(like.operand(1)).filter(text -> !text.contains("\\")).isPresent();
    return test + (plain ? ")" : " ESCAPE '\\')");
  }

  private static String negated(String operator, String test) {
    return operator.startsWith("NEGATED") ? "(NOT " + test + ")" : test;
  }
}
