package org.siglake.sql.logquery;

import static org.apache.calcite.sql.parser.SqlParserPos.ZERO;
import static org.siglake.sql.LogQuery.Order.LATEST_ARRIVAL_FIRST;
import static org.siglake.sql.LogQuery.Order.NEWEST_FIRST;
import static org.siglake.sql.LogQuery.Order.OLDEST_FIRST;
import static org.siglake.sql.tree.SelectBuilder.countOfRows;
import static org.siglake.sql.tree.SelectBuilder.name;
import static org.siglake.sql.tree.SelectBuilder.text;
import static org.siglake.sql.tree.Trees.call;

import com.google.common.collect.Streams;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.siglake.errors.SiglakeException;
import org.siglake.freshness.TableView;
import org.siglake.mapping.TimeRange;
import org.siglake.search.Filter;
import org.siglake.sql.LogQuery;
import org.siglake.sql.LogQuery.Counts;
import org.siglake.sql.LogQuery.Rows;
import org.siglake.sql.LogQuery.Values;
import org.siglake.sql.plan.Columns;
import org.siglake.sql.plan.TenantTables;
import org.siglake.sql.plan.TimeWindow;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.plan.search.CountedSource;
import org.siglake.sql.plan.search.FilterOperator;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.SelectBuilder;
import org.siglake.sql.tree.Trees;

/**
 * Turns a {@link LogQuery} into Calcite's tree. Of the forms that mean the same, it chooses the one
 * that metadata can count. One instance serves one query.
 */
public final class LogQueryTranslator {
  private static final String LIST = "$list";
  private static final String VALUE = "$value";

  /** How many rows a row of a subquery stands for. */
  private static final String WEIGHT = "$n";

  private final LogQuery query;
  private final List<SqlNode> conditions;
  private final TenantTables tables;
  private final Relation relation;
  private final Runnable checkpoint;

  private LogQueryTranslator(
      LogQuery query, List<SqlNode> conditions, TenantTables tables, Runnable checkpoint) {
    this.query = query;
    this.conditions = conditions;
    this.tables = tables;
    this.relation = tables.require(name(query.tables()));
    this.checkpoint = checkpoint;
  }

  /**
   * Opens the query's tables, as its form depends on what they hold.
   *
   * @param conditions further ones that each row must meet
   * @param checkpoint throws if the query must stop
   */
  public static SqlSelect translate(
      LogQuery query, List<SqlNode> conditions, TenantTables tables, Runnable checkpoint) {
    return new LogQueryTranslator(query, conditions, tables, checkpoint)
        .result()
        .limit(query.limit())
        .build();
  }

  private SelectBuilder result() {
    if (query.result() instanceof Rows rows) {
      return rows(rows);
    }
    return query.result() instanceof Counts counts
        ? counts(counts)
        : values((Values) query.result());
  }

  /** The planner adds the order of arrival, as it does for SQL. */
  private SelectBuilder rows(Rows rows) {
    SelectBuilder select = matching();
    for (String column : rows.columns()) {
      SqlNode value = column.equals(LogQuery.TIME) ? eventTime() : name(column);
      select = column.equals("*") ? select.star() : select.column(value, column);
    }
    boolean descending = rows.order() == NEWEST_FIRST || rows.order() == LATEST_ARRIVAL_FIRST;
    for (SqlNode key :
        rows.order() == NEWEST_FIRST || rows.order() == OLDEST_FIRST
            ? timeKeys()
            : List.of(arrival())) {
      select = descending ? select.descending(key) : select.ascending(key);
    }
    return select;
  }

  private List<SqlNode> timeKeys() {
    return relation.timeColumn().isPresent()
        ? relation.sortColumns().stream().map(this::qualified).toList()
        : List.of(eventTime());
  }

  private SqlNode arrival() {
    String column = LogQuery.SEQ;
    if (relation.schema().caseInsensitiveFindField(column) != null) {
      throw SiglakeException.invalid(
          "\"%s\" has a column %s of its own, which hides the order of arrival.",
          query.tables(), column);
    }
    return qualified(column);
  }

  /** A plain name in ORDER BY would be ambiguous if the result had its column twice. */
  private SqlNode qualified(String column) {
    return new SqlIdentifier(List.of(query.tables(), column), ZERO);
  }

  private SelectBuilder counts(Counts counts) {
    SelectBuilder groups = matching();
    Duration bucket = counts.bucket();
    if (bucket != null) {
      SqlNode width =
          Trees.cast(
              text(TimeUnit.MICROSECONDS.convert(bucket) + " microseconds"), CastType.INTERVAL);
      groups.key(call("date_bin", width, eventTime()), LogQuery.TIME);
    }
    List<Optional<String>> columns = counts.keys().stream().map(sources()::column).toList();
    if (columns.stream().allMatch(Optional::isEmpty)) {
      counts.keys().forEach(key -> groups.key(call("field", text(key)), key));
      return ordered(groups.column(countOfRows(), LogQuery.COUNT), counts);
    }

    // Metadata counts by a column as it is stored, and field() then makes text of few values.
    columns.stream()
        .flatMap(Optional::stream)
        .distinct()
        .forEach(column -> groups.key(name(column), column));
    List<SqlNode> keys = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).isEmpty()) {
        groups.key(call("field", text(counts.keys().get(i))), VALUE + i);
      }
      keys.add(columns.get(i).map(column -> call("field", text(column))).orElse(name(VALUE + i)));
    }
    SelectBuilder sums = over(groups.column(countOfRows(), WEIGHT), "stored");
    if (bucket != null) {
      sums.key(name(LogQuery.TIME), LogQuery.TIME);
    }
    Streams.forEachPair(keys.stream(), counts.keys().stream(), sums::key);
    return ordered(sums.column(totalWeight(), LogQuery.COUNT), counts);
  }

  private static SelectBuilder ordered(SelectBuilder select, Counts counts) {
    long firstKey = counts.bucket() == null ? 1 : 2;
    long count = firstKey + counts.keys().size();
    if (counts.bucket() != null) {
      select.ascending(Trees.number(1, ZERO));
    }
    select.descending(Trees.number(count, ZERO));
    LongStream.range(firstKey, count).forEach(key -> select.ascending(Trees.number(key, ZERO)));
    return select;
  }

  private SelectBuilder values(Values values) {
    SqlNode wanted =
        values.prefix().isEmpty()
            ? call(SqlStdOperatorTable.IS_NOT_NULL, name(VALUE))
            : call("starts_with", name(VALUE), text(values.prefix()));
    return over(weightedValues(values.field()), "counted")
        .where(wanted)
        .key(name(VALUE), values.field())
        .column(totalWeight(), LogQuery.COUNT)
        .descending(Trees.number(2, ZERO))
        .ascending(Trees.number(1, ZERO));
  }

  /** A query of each {@link #VALUE} of a field, perhaps several times, with a {@link #WEIGHT}. */
  private SelectBuilder weightedValues(String field) {
    CountedSource source = sources();
    Optional<String> column = source.column(field);
    if (column.isPresent()) {
      return elements(
          over(countedBy(name(column.get()), column.get()), "stored")
              .key(call("field_values", text(column.get())), LIST)
              .column(call("sum", name(WEIGHT)), WEIGHT));
    }
    return source.isPlainAttribute(field)
        ? countedBy(call("field", text(field)), VALUE)
        : elements(countedBy(call("field_values", text(field)), LIST));
  }

  private SelectBuilder countedBy(SqlNode key, String alias) {
    return matching().key(key, alias).column(countOfRows(), WEIGHT);
  }

  /** An element counts once for its rows, however often their list repeats it. */
  private static SelectBuilder elements(SelectBuilder lists) {
    SqlNode each = Trees.select(List.of(Trees.as(call("unnest", name(LIST)), VALUE)), null, ZERO);
    SqlNode joined =
        new SqlJoin(
            ZERO,
            Trees.as(lists.build(), "lists"),
            SqlLiteral.createBoolean(false, ZERO),
            JoinType.COMMA.symbol(ZERO),
            Trees.as(call(SqlStdOperatorTable.LATERAL, each), "elements"),
            JoinConditionType.NONE.symbol(ZERO),
            null);
    return new SelectBuilder(joined)
        .distinct()
        .column(name(LIST), LIST)
        .column(name(VALUE), VALUE)
        .column(name(WEIGHT), WEIGHT);
  }

  private static SelectBuilder over(SelectBuilder subquery, String alias) {
    return new SelectBuilder(Trees.as(subquery.build(), alias));
  }

  private static SqlNode totalWeight() {
    return Trees.cast(call("sum", name(WEIGHT)), CastType.BIGINT);
  }

  private CountedSource sources() {
    Columns columns = Columns.of(name(query.tables()), tables);
    return new CountedSource(relation, columns, query.times(), checkpoint);
  }

  /** A SELECT of the rows that the query is about, with no column yet. */
  private SelectBuilder matching() {
    SelectBuilder select = new SelectBuilder(name(query.tables()));
    if (!query.times().equals(TimeRange.ALL)) {
      select.where(TimeWindow.condition(relation, query.times()));
    }
    conditions.forEach(select::where);
    if (!query.filter().equals(Filter.everyRow())) {
      select.where(FilterOperator.condition(query.filter()));
    }
    return query.search().isBlank() ? select : select.where(call("search", text(query.search())));
  }

  private SqlNode eventTime() {
    if (relation.timeColumn().isPresent()) {
      return name(relation.timeColumn().get());
    }
    SqlNodeList members = new SqlNodeList(ZERO);
    SqlNodeList times = new SqlNodeList(ZERO);
    for (TableView table : relation.members()) {
      members.add(TimeWindow.isFrom(table));
      // Another table's column of that name may have made it text.
      times.add(Trees.cast(name(table.mapping().timestampField()), CastType.TIMESTAMP));
    }
    return new SqlCase(ZERO, null, members, times, SqlLiteral.createNull(ZERO));
  }
}
