package org.siglake.patterns;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static org.apache.calcite.sql.parser.SqlParserPos.ZERO;
import static org.siglake.sql.tree.SelectBuilder.name;
import static org.siglake.sql.tree.Trees.call;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.sender.LevelDetector;
import org.siglake.query.QueryCall;
import org.siglake.sql.LogQuery;
import org.siglake.sql.LogTable;
import org.siglake.sql.Query;
import org.siglake.sql.tree.SelectBuilder;
import org.siglake.sql.tree.Trees;

/** An even sample of the rows of some tables. The same rows always give the same sample. */
final class RowSample {
  private static final int SIZE = 10_000;

  // Rows are put round a circle by steps of its golden section, and an arc of it is the sample.
  // Every nth row would not do, since kinds of line often take turns.
  private static final long CIRCLE = Integer.MAX_VALUE;
  private static final long GOLDEN_STEP = 1_327_217_885;

  /** The time, the level and the line. */
  private static final int OWN_COLUMNS = 3;

  private final QueryCall call;
  private final Map<LogTable, Supplier<SelectBuilder>> sources;
  private final Set<String> warnings = new LinkedHashSet<>();
  private final long rows;

  /**
   * One row.
   *
   * @param columns those that were asked for, by name
   */
  record Row(long nanos, String level, String line, Map<String, @Nullable Object> columns) {}

  /** Each source is a SELECT of a table's rows, with no column yet. */
  RowSample(QueryCall call, Map<LogTable, Supplier<SelectBuilder>> sources) {
    this.call = call;
    this.sources = sources;
    this.rows = sources.values().stream().mapToLong(source -> count(source.get())).sum();
  }

  /** How many there are in all. */
  long rows() {
    return rows;
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** Those that hold the lines. */
  List<String> lineColumns() {
    return sources.keySet().stream().map(LogTable::lineColumn).distinct().toList();
  }

  /** The oldest of all the rows that meet a condition, and not just of the sample. */
  List<Row> first(Function<LogTable, SqlNode> condition, int count) {
    List<Row> found = new ArrayList<>();
    sources.forEach(
        (table, source) ->
            read(
                table,
                source.get().where(condition.apply(table)).limit(count),
                List.of(),
                found::add));
    return found.stream().sorted(comparingLong(Row::nanos)).limit(count).toList();
  }

  /** Table by table, and oldest first in each. */
  void read(Function<LogTable, List<String>> columns, Consumer<Row> visitor) {
    sources.forEach(
        (table, source) ->
            read(table, thinned(source.get()).limit(2L * SIZE), columns.apply(table), visitor));
  }

  private long count(SelectBuilder select) {
    long[] count = {0};
    call.run(
        new Query.Compiled(select.column(SelectBuilder.countOfRows(), "rows").build()),
        row -> count[0] = number(row.get(0)));
    warnings.addAll(call.warnings());
    return count[0];
  }

  private SelectBuilder thinned(SelectBuilder select) {
    if (rows <= SIZE) {
      return select;
    }
    SqlNode turns =
        call(
            SqlStdOperatorTable.MULTIPLY,
            call("mod", name(LogQuery.SEQ), Trees.number(CIRCLE, ZERO)),
            Trees.number(GOLDEN_STEP, ZERO));
    return select.where(
        call(
            SqlStdOperatorTable.LESS_THAN,
            call("mod", turns, Trees.number(CIRCLE, ZERO)),
            Trees.number(SIZE * CIRCLE / rows, ZERO)));
  }

  private void read(
      LogTable table, SelectBuilder select, List<String> columns, Consumer<Row> visitor) {
    select
        .column(table.nanos(), "$nanos")
        .column(name(LevelDetector.COLUMN), "$level")
        .column(call("left", table.line(), Trees.number(Tokens.MAX_CHARS, ZERO)), "$line");
    columns.forEach(column -> select.column(name(column), "$" + columns.indexOf(column)));
    call.run(
        new Query.Compiled(table.inOrder(select, true).build()),
        row ->
            visitor.accept(
                new Row(
                    number(row.get(0)),
                    Objects.toString(row.get(1), "unknown"),
                    Objects.toString(row.get(2), ""),
                    Maps.asMap(
                        ImmutableSet.copyOf(columns),
                        column -> row.get(OWN_COLUMNS + columns.indexOf(column))))));
  }

  private static long number(@Nullable Object value) {
    return ((Number) requireNonNull(value)).longValue();
  }
}
