package org.siglake.sql.delete;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.siglake.sql.tree.SelectBuilder.name;
import static org.siglake.sql.tree.SelectBuilder.text;
import static org.siglake.sql.tree.SelectBuilder.time;
import static org.siglake.sql.tree.Trees.call;

import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.freshness.TableView;
import org.siglake.mapping.Access;
import org.siglake.mapping.DocMapping;
import org.siglake.sql.RowFilter;
import org.siglake.sql.SqlSettings;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.TenantTables;
import org.siglake.sql.plan.scan.TimeConstants;
import org.siglake.sql.syntax.ParsedStatement;
import org.siglake.sql.syntax.RowPredicate;
import org.siglake.sql.syntax.StatementParser;
import org.siglake.sql.tree.SelectBuilder;
import org.siglake.sql.tree.Trees;
import org.springframework.util.unit.DataSize;

/** Makes the query that a {@link RowFilter} stands for, on one table. Thread-safe. */
public final class FilterPlanner {
  private final DataSize maxSize;
  private final StatementParser parser;

  public FilterPlanner(SqlSettings settings) {
    this.maxSize = settings.maxSqlSize();
    this.parser = new StatementParser(maxSize, settings.maxSqlDepth());
  }

  public void checkSize(RowFilter filter) {
    if (filter.condition() instanceof RowFilter.Sql sql
        && sql.predicate().getBytes(UTF_8).length > maxSize.toBytes()) {
      throw ErrorCode.TOO_LARGE.error(
          "The predicate is longer than the limit of %d bytes. Divide it among several tasks.",
          maxSize.toBytes());
    }
  }

  /** Selects one expression from the rows of the filter. */
  public QueryPlan plan(SqlNode selected, TableView table, RowFilter filter, TimeConstants times) {
    ParsedStatement.Select read = read(filter);
    SelectBuilder select =
        new SelectBuilder(name(table.id().value()))
            .column(selected, "$selected")
            .where(where(read));
    bound(select, table.mapping(), SqlStdOperatorTable.GREATER_THAN_OR_EQUAL, filter.start());
    bound(select, table.mapping(), SqlStdOperatorTable.LESS_THAN, filter.end());
    return ExactReading.plan(
        new ParsedStatement.Select(select.build(), read.text(), filter.now()),
        new TenantTables(table.alone(), Access.toAll(table.table().tenant())),
        times);
  }

  /** See {@link ReleasedPredicate#rowsInDoubt}. */
  public Optional<RowFilter> rowsInDoubt(TableView table, RowFilter filter) {
    String text = filter.condition() instanceof RowFilter.Sql sql ? sql.predicate() : "";
    return ReleasedPredicate.rowsInDoubt(text, where(read(filter)), table.mapping())
        .map(RowFilter.Derived::new)
        .map(doubt -> new RowFilter(doubt, filter.now(), filter.start(), filter.end()));
  }

  /** The rows in which any of the regular expressions finds a match, in some columns of text. */
  public static RowFilter.Condition matchingAny(List<String> expressions, List<String> columns) {
    return new RowFilter.Derived(
        () ->
            Trees.or(
                expressions.stream()
                    .map(expression -> call("regexp_matches", joined(columns), text(expression)))
                    .toList()));
  }

  private static SqlNode joined(List<String> columns) {
    return call(
        "concat_ws", text(" "), columns.stream().map(SelectBuilder::name).toArray(SqlNode[]::new));
  }

  /** A query of which only the WHERE counts. */
  private ParsedStatement.Select read(RowFilter filter) {
    if (filter.condition() instanceof RowFilter.Derived derived) {
      SqlSelect select = new SelectBuilder(name("t")).where(derived.tree().get()).build();
      return new ParsedStatement.Select(select, filter.now());
    }
    String predicate = ((RowFilter.Sql) filter.condition()).predicate();
    ParsedStatement.Select select = parser.parseCondition(predicate, filter.now());
    RowPredicate.requireRepeatable(where(select));
    return select;
  }

  private static SqlNode where(ParsedStatement.Select select) {
    return requireNonNull(((SqlSelect) select.tree()).getWhere());
  }

  /** The time column has microseconds. Within one, only {@code timestamp_ns} can tell. */
  private static void bound(
      SelectBuilder select, DocMapping mapping, SqlOperator comparison, @Nullable Instant time) {
    if (time == null) {
      return;
    }
    Instant floor = time.truncatedTo(ChronoUnit.MICROS);
    Instant ceiling = time.plusNanos(999).truncatedTo(ChronoUnit.MICROS);
    boolean byNanos =
        !floor.equals(ceiling) && mapping.sortColumns().contains(DocMapping.TIMESTAMP_NS);
    Instant micros = byNanos && comparison.getKind() != SqlKind.LESS_THAN ? floor : ceiling;
    select.where(call(comparison, name(mapping.timestampField()), time(micros)));
    if (byNanos) {
      BigInteger nanos =
          BigInteger.valueOf(time.getEpochSecond())
              .multiply(BigInteger.valueOf(1_000_000_000))
              .add(BigInteger.valueOf(time.getNano()));
      SqlNode number = SqlLiteral.createExactNumeric(nanos.toString(), SqlParserPos.ZERO);
      select.where(call(comparison, name(DocMapping.TIMESTAMP_NS), number));
    }
  }
}
