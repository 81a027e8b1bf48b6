package org.siglake.sql.plan.scan;

import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;

/**
 * One name in a FROM that stands for stored tables.
 *
 * @param alias by which conditions name its columns, or nothing if the query renames those
 * @param conditions that all of its useful rows must meet
 */
public record TableReference(
    SqlSelect select, SqlNode table, Optional<String> alias, List<SqlNode> conditions) {
  /** Whether its SELECT has no other table, so that the conditions are its WHERE. */
  @SuppressWarnings("ReferenceEquality")
  public boolean isAlone() {
    return alias.isPresent() && SqlUtil.stripAs(select.getFrom()) == table;
  }
}
