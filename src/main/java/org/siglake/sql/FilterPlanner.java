package org.siglake.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.freshness.TableView;
import org.siglake.mapping.DocMapping;
import org.siglake.sql.plan.ExactReading;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.ReleasedPredicate;
import org.siglake.sql.plan.TenantTables;
import org.siglake.sql.plan.TimeConstants;
import org.siglake.sql.syntax.ParsedStatement;
import org.siglake.sql.syntax.RowPredicate;
import org.siglake.sql.syntax.StatementParser;
import org.siglake.sql.syntax.Trees;
import org.springframework.util.unit.DataSize;

/** Makes the query that a {@link RowFilter} stands for, on one table. Thread-safe. */
final class FilterPlanner {
  /** The expressions for a predicate's values are longer than the predicate. */
  private static final int ROOM_FOR_QUOTES = 16;

  private final DataSize maxSize;
  private final StatementParser parser;

  FilterPlanner(SqlSettings settings) {
    this.maxSize = settings.maxSqlSize();
    this.parser =
        new StatementParser(
            DataSize.ofBytes(LongMath.saturatedMultiply(maxSize.toBytes(), ROOM_FOR_QUOTES)),
            settings.maxSqlDepth());
  }

  /** Places in its errors count from the predicate's own first line, unlike those of a plan. */
  void checkText(RowFilter filter) {
    if (filter.predicate().getBytes(UTF_8).length > maxSize.toBytes()) {
      throw new SiglakeException(
          ErrorCode.TOO_LARGE,
          "The predicate is longer than the limit of %d bytes. Divide it among several tasks."
              .formatted(maxSize.toBytes()));
    }
    RowPredicate.requireEnclosed(filter.predicate());
  }

  /** Selects one expression from the rows of the filter. */
  QueryPlan plan(String selected, TableView table, RowFilter filter, TimeConstants times) {
    return ExactReading.plan(parse(selected, table, filter), alone(table), times);
  }

  /** See {@link ReleasedPredicate#rowsInDoubt}. */
  Optional<RowFilter> rowsInDoubt(TableView table, RowFilter filter) {
    SqlNode where = requireNonNull(((SqlSelect) parse("1", table, filter).tree()).getWhere());
    return ReleasedPredicate.rowsInDoubt(filter.predicate(), where, table.mapping())
        .map(predicate -> new RowFilter(predicate, filter.now(), filter.start(), filter.end()));
  }

  /** The predicate starts on the second line, so that its columns stay true. */
  private ParsedStatement.Select parse(String selected, TableView table, RowFilter filter) {
    RowPredicate.requireEnclosed(filter.predicate());
    String sql =
        "SELECT %s FROM \"%s\" WHERE (\n%s\n)%s%s"
            .formatted(
                selected,
                table.id(),
                filter.predicate(),
                bound(table.mapping(), ">=", filter.start()),
                bound(table.mapping(), "<", filter.end()));
    ParsedStatement.Select select = (ParsedStatement.Select) parser.parse(sql, filter.now());
    Trees.children(select.tree()).forEach(RowPredicate::requireRepeatable);
    return select;
  }

  /** The time column has microseconds. Within one, only {@code timestamp_ns} can tell. */
  private static String bound(DocMapping mapping, String comparison, @Nullable Instant time) {
    if (time == null) {
      return "";
    }
    Instant floor = time.truncatedTo(ChronoUnit.MICROS);
    Instant ceiling = time.plusNanos(999).truncatedTo(ChronoUnit.MICROS);
    String test =
        " AND \"" + mapping.timestampField() + "\" " + comparison + " CAST('%s' AS timestamp)";
    if (floor.equals(ceiling) || !mapping.sortColumns().contains(DocMapping.TIMESTAMP_NS)) {
      return test.formatted(ceiling);
    }
    BigInteger nanos =
        BigInteger.valueOf(time.getEpochSecond())
            .multiply(BigInteger.valueOf(1_000_000_000))
            .add(BigInteger.valueOf(time.getNano()));
    return test.formatted(comparison.equals("<") ? ceiling : floor)
        + " AND %s %s %s".formatted(DocMapping.TIMESTAMP_NS, comparison, nanos);
  }

  private static TenantTables alone(TableView table) {
    return new TenantTables(new OneTable(table), table.table().tenant());
  }
}
