package org.siglake.sql.duckdb.function;

import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.AS;

import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.siglake.sql.dialect.CommonTemplates;
import org.siglake.sql.tree.SqlErrors;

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
      case BETWEEN -> CommonTemplates.between((SqlBetweenOperator) call.getOperator());
      case LIKE -> "($1 " + name + " $2" + CommonTemplates.escape(call) + ")";
      case POSIX_REGEX_CASE_SENSITIVE -> CommonTemplates.negated(name, "regexp_matches($1, $2)");
      case POSIX_REGEX_CASE_INSENSITIVE ->
          CommonTemplates.negated(name, "regexp_matches($1, $2, 'i')");
      default ->
          switch (call.getOperator().getSyntax()) {
            case BINARY -> "($1 " + name + " $2)";
            case PREFIX -> "(" + name + " $1)";
            case POSTFIX -> "($1 " + name + ")";
            default -> throw SqlErrors.at(call, name + " is not supported.");
          };
    };
  }
}
