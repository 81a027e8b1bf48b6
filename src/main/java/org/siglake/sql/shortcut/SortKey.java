package org.siglake.sql.shortcut;

import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.validate.SqlValidatorUtil;

/**
 * One item of ORDER BY.
 *
 * @param expression what stands behind an output column's name or position, too
 */
record SortKey(SqlNode expression, boolean descending, boolean nullsFirst) {
  static SortKey of(SqlNode item, SqlSelect select) {
    SqlKind nulls = item.getKind();
    boolean placesNulls = nulls == SqlKind.NULLS_FIRST || nulls == SqlKind.NULLS_LAST;
    SqlNode directed = placesNulls ? ((SqlCall) item).operand(0) : item;
    boolean descending = directed.getKind() == SqlKind.DESCENDING;
    return new SortKey(
        resolve(descending ? ((SqlCall) directed).operand(0) : directed, select),
        descending,
        placesNulls ? nulls == SqlKind.NULLS_FIRST : descending);
  }

  private static SqlNode resolve(SqlNode key, SqlSelect select) {
    if (key instanceof SqlNumericLiteral position) {
      long index = Paging.number(position).orElse(0) - 1;
      return index >= 0 && index < select.getSelectList().size()
          ? SqlUtil.stripAs(select.getSelectList().get((int) index))
          : key;
    }
    if (key instanceof SqlIdentifier name && name.isSimple()) {
      List<SqlNode> named =
          select.getSelectList().stream()
              .filter(item -> name.getSimple().equalsIgnoreCase(SqlValidatorUtil.alias(item)))
              .toList();
      return named.size() == 1 ? SqlUtil.stripAs(named.get(0)) : key;
    }
    return key;
  }
}
