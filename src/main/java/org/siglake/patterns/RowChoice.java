package org.siglake.patterns;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.siglake.mapping.TimeRange;
import org.siglake.query.QueryCall;
import org.siglake.sql.LogTable;
import org.siglake.sql.Period;
import org.siglake.sql.TableOutline;
import org.siglake.sql.tree.SelectBuilder;
import org.siglake.sql.tree.Trees;

/**
 * The rows that a question about patterns is about, but for their times.
 *
 * @param index a table or a pattern
 * @param search as {@code search()} takes it, or empty
 * @param where a condition in SQL, or empty
 */
public record RowChoice(String index, String search, String where) {

  /** For each table that has rows in a range of times, a SELECT of them with no column yet. */
  public Map<LogTable, Supplier<SelectBuilder>> sources(QueryCall call, TimeRange times) {
    Map<LogTable, Supplier<SelectBuilder>> sources = new LinkedHashMap<>();
    for (TableOutline outline : call.outlines(index, times)) {
      LogTable table = new LogTable(outline);
      sources.put(table, () -> LogTable.matching(rows(call, table, Period.of(times)), search));
    }
    return sources;
  }

  private SelectBuilder rows(QueryCall call, LogTable table, Period period) {
    SelectBuilder rows = table.rows(period);
    if (where.isBlank()) {
      return rows;
    }
    if (index.contains("*")) {
      // The condition may name a column that only another table of the pattern has.
      rows.from(Trees.as(SelectBuilder.name(index), table.id()))
          .where(
              Trees.call(
                  SqlStdOperatorTable.EQUALS,
                  SelectBuilder.name("_index"),
                  SelectBuilder.text(table.id())));
    }
    return rows.where(call.condition(where));
  }
}
