package org.siglake.sql.trino;

import org.apache.calcite.sql.SqlCall;
import org.siglake.sql.text.FieldValues;
import org.siglake.sql.tree.SearchOperator;
import org.siglake.sql.tree.Trees;

/** Each {@link SearchOperator} in Trino's SQL. */
final class SearchTemplates {
  private SearchTemplates() {}

  static String of(SqlCall call, SearchOperator operator) {
    return switch (operator.name()) {
      case VALUES, ELEMENT -> throw TrinoSql.refuse(call, "field_values");
      case IN_NETWORK -> throw TrinoSql.refuse(call, "search for a network");
      case ANY_ELEMENT -> anyElement(call, Trees.stringArgument(call, 1));
      case SELDOM -> "$1";
    };
  }

  /** Most fields have no array, so the query fails only when it meets one. */
  private static String anyElement(SqlCall call, String path) {
    if (path.equals(FieldValues.EVERYWHERE)) {
      throw TrinoSql.refuse(call, "search in any field");
    }
    return "IF(regexp_like($1, %s) AND try(json_parse($1)) IS NOT NULL, CAST(%s AS BOOLEAN), false)"
        .formatted(
            TrinoSql.string(FieldValues.arrayScreen(path)),
            TrinoSql.fail("search within an array"));
  }
}
