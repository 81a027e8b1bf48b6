package org.siglake.sql.duckdb.memory;

import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.tree.Trees;
import org.siglake.sql.tree.ValueType;

/**
 * The SQL that swaps the long texts of an answer for the tickets of {@link ParkedTexts}.
 *
 * @param sortedBytes the longest text that goes through the last sort or limit itself
 */
public record AnswerColumns(List<ValueType> types, ParkedTexts parked, int sortedBytes) {
  public static final int USUAL_SORTED_BYTES = 16 * 1024;

  /** More than a ticket takes. */
  public static final int LEAST_BYTES = 128;

  /** What all columns of a row may take. A batch has 2,048 rows. */
  private static final int ROW_BYTES = 16 * 1024;

  public static AnswerColumns of(QueryPlan plan, ParkedTexts parked, int sortedBytes) {
    // Where a string meets a number in a column of these, DuckDB may well make it text.
    boolean mixes =
        Trees.contains(
            plan.tree(), node -> node.isA(SqlKind.SET_QUERY) || node.getKind() == SqlKind.VALUES);
    List<ValueType> types = plan.columnTypes();
    return new AnswerColumns(
        mixes ? Collections.nCopies(types.size(), ValueType.UNKNOWN) : types, parked, sortedBytes);
  }

  /** The template of an item in the last select list, which nothing else in the query reads. */
  public String beforeSort(int column, SqlNode item) {
    return isShort(column) || item instanceof SqlLiteral
        ? "$1"
        : Guards.once(item, macro("%s", sortedBytes));
  }

  /** The select list that reads the query's result by {@link #names}. */
  public String selectList() {
    int free = Math.max(LEAST_BYTES, ROW_BYTES / types.size());
    return IntStream.range(0, types.size())
        .mapToObj(i -> isShort(i) ? "c" + i : macro("c" + i, Math.min(free, sortedBytes)))
        .collect(Collectors.joining(", "));
  }

  public String names() {
    return IntStream.range(0, types.size())
        .mapToObj(i -> "c" + i)
        .collect(Collectors.joining(", ", "(", ")"));
  }

  private boolean isShort(int column) {
    return types.get(column) != ValueType.TEXT && types.get(column) != ValueType.UNKNOWN;
  }

  private String macro(String value, int freeBytes) {
    return "siglake_answer(" + value + ", " + freeBytes + ", " + parked.id() + ")";
  }
}
