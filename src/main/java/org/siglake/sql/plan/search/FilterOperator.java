package org.siglake.sql.plan.search;

import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.search.Filter;

/** Stands in a tree for a {@link Filter}, until the columns that it applies to are known. */
public final class FilterOperator extends SqlFunction {
  private final Filter filter;

  private FilterOperator(Filter filter) {
    super("filter", SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM);
    this.filter = filter;
  }

  public static SqlNode condition(Filter filter) {
    return new FilterOperator(filter).createCall(SqlParserPos.ZERO);
  }

  Filter filter() {
    return filter;
  }
}
