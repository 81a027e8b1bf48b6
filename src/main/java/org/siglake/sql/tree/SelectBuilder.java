package org.siglake.sql.tree;

import static org.apache.calcite.sql.parser.SqlParserPos.ZERO;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.siglake.errors.SiglakeException;

/**
 * Builds a SELECT in the form that the {@code Normalizer} would give it. Names and strings go into
 * the tree as they are, so nothing is quoted or escaped. The planner changes nodes in place, so
 * give each to one clause only. Not thread-safe.
 */
public final class SelectBuilder {
  private final SqlSelect select;
  private final List<SqlNode> conditions = new ArrayList<>();
  private final SqlNodeList groups = new SqlNodeList(ZERO);
  private final SqlNodeList order = new SqlNodeList(ZERO);

  public SelectBuilder(SqlNode from) {
    this.select = Trees.select(List.of(), from, ZERO);
  }

  public static SqlIdentifier name(String name) {
    if (name.isEmpty()) {
      // Calcite would take it for a star.
      throw SiglakeException.invalid("The name of a table or a column cannot be empty.");
    }
    return new SqlIdentifier(name, ZERO);
  }

  public static SqlNode text(String value) {
    return Trees.literal(value, ZERO);
  }

  public static SqlNode time(Instant time) {
    return Trees.cast(text(time.toString()), CastType.TIMESTAMP);
  }

  public static SqlNode countOfRows() {
    return Functions.call("count", ZERO);
  }

  /** In place of what it was to read. */
  public SelectBuilder from(SqlNode source) {
    select.setFrom(source);
    return this;
  }

  public SelectBuilder star() {
    select.getSelectList().add(SqlIdentifier.star(ZERO));
    return this;
  }

  public SelectBuilder column(SqlNode value, String alias) {
    select.getSelectList().add(Trees.call(SqlStdOperatorTable.AS, value, name(alias)));
    return this;
  }

  /** Adds a column, and groups by it. */
  public SelectBuilder key(SqlNode value, String alias) {
    groups.add(Trees.number(select.getSelectList().size() + 1L, ZERO));
    return column(value, alias);
  }

  public SelectBuilder distinct() {
    select.setOperand(0, SqlNodeList.of(SqlSelectKeyword.DISTINCT.symbol(ZERO)));
    return this;
  }

  /** Adds to the conditions that each row must meet. */
  public SelectBuilder where(SqlNode condition) {
    conditions.add(condition);
    return this;
  }

  public SelectBuilder ascending(SqlNode key) {
    order.add(key);
    return this;
  }

  public SelectBuilder descending(SqlNode key) {
    return ascending(Trees.call(SqlStdOperatorTable.DESC, key));
  }

  public SelectBuilder offset(long rows) {
    select.setOffset(Trees.number(rows, ZERO));
    return this;
  }

  public SelectBuilder limit(long rows) {
    select.setFetch(Trees.number(rows, ZERO));
    return this;
  }

  public SqlSelect build() {
    select.setWhere(conditions.isEmpty() ? null : Trees.and(conditions));
    select.setGroupBy(groups.isEmpty() ? null : groups);
    select.setOrderBy(order.isEmpty() ? null : order);
    return select;
  }
}
