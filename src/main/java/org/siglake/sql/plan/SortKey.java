package org.siglake.sql.plan;

import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.siglake.sql.tree.Trees;

/**
 * One item of ORDER BY.
 *
 * @param expression what stands behind an output column's name or position, too
 */
public record SortKey(SqlNode expression, boolean descending, boolean nullsFirst) {
  /** An item of the ORDER BY of a SELECT itself. */
  public static SortKey of(SqlNode item, SqlSelect select) {
    SortKey key = of(item);
    return new SortKey(resolve(key.expression, select), key.descending, key.nullsFirst);
  }

  /** An item of a window's or an aggregate's, which cannot name an output column. */
  static SortKey of(SqlNode item) {
    SqlKind nulls = item.getKind();
    boolean placesNulls = nulls == SqlKind.NULLS_FIRST || nulls == SqlKind.NULLS_LAST;
    SqlNode directed = placesNulls ? ((SqlCall) item).operand(0) : item;
    boolean descending = directed.getKind() == SqlKind.DESCENDING;
    return new SortKey(
        descending ? ((SqlCall) directed).operand(0) : directed,
        descending,
        placesNulls ? nulls == SqlKind.NULLS_FIRST : descending);
  }

  private static SqlNode resolve(SqlNode key, SqlSelect select) {
    if (key instanceof SqlNumericLiteral position && position.isInteger()) {
      double index = position.getValueAs(BigDecimal.class).doubleValue() - 1;
      return index >= 0 && index < select.getSelectList().size()
          ? SqlUtil.stripAs(select.getSelectList().get((int) index))
          : key;
    }
    if (key instanceof SqlIdentifier name && name.isSimple()) {
      List<SqlNode> named = Trees.selectedAs(name, select);
      return named.size() == 1 ? named.get(0) : key;
    }
    return key;
  }
}
