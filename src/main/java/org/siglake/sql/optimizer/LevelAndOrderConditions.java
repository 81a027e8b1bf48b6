package org.siglake.sql.optimizer;

import com.google.common.primitives.Longs;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.HiddenColumn;
import org.siglake.datafile.NumericColumn;
import org.siglake.datafile.index.RowIndex;
import org.siglake.datafile.index.RowMatches;
import org.siglake.freshness.TableView;
import org.siglake.mapping.DocMapping;
import org.siglake.sql.plan.scan.FieldReference;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.plan.scan.TimeBounds;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.MatchOperator;
import org.siglake.sql.tree.Trees;

/**
 * The tests that are settled for every row by decoding a few small pages: those of the level, and
 * comparisons of the numbers that break ties in time, by which a page of rows is chosen.
 */
record LevelAndOrderConditions(String alias, Relation relation, TableView table) {
  /** The rows on which a call is true, or false, if it is such a test. */
  Optional<Condition> is(boolean value, SqlCall call) {
    if (call.getOperator() instanceof MatchOperator operator && isLevel(call.operand(0))) {
      return Optional.of(withLevel(level -> operator.match().matches(level) == value));
    }
    if ((call.getKind() == SqlKind.IN || call.getKind() == SqlKind.NOT_IN)
        && call.operand(1) instanceof SqlNodeList list) {
      return among(call.operand(0), list, value == (call.getKind() == SqlKind.IN));
    }
    if (!call.isA(SqlKind.BINARY_COMPARISON) || call.operandCount() != 2) {
      return Optional.empty();
    }
    return compare(value, call.getKind(), call.operand(0), call.operand(1))
        .or(() -> compare(value, call.getKind().reverse(), call.operand(1), call.operand(0)));
  }

  private Optional<Condition> compare(boolean value, SqlKind kind, SqlNode side, SqlNode constant) {
    if (isLevel(side) && (kind == SqlKind.EQUALS || kind == SqlKind.NOT_EQUALS)) {
      return among(side, List.of(constant), value == (kind == SqlKind.EQUALS));
    }
    Optional<NestedField> column = column(side).filter(this::breaksTies);
    Long bound = wholeNumber(constant);
    if (column.isEmpty() || bound == null || bound == Long.MIN_VALUE || bound == Long.MAX_VALUE) {
      return Optional.empty();
    }
    return TimeBounds.of(kind, bound)
        .map(range -> between(column.get(), range.minMicros(), range.maxMicros()))
        // Where the column has a null, every row is in doubt either way.
        .map(condition -> value ? condition : condition.complement());
  }

  private Optional<Condition> among(SqlNode side, List<SqlNode> constants, boolean value) {
    List<String> levels = constants.stream().flatMap(item -> Trees.string(item).stream()).toList();
    return isLevel(side) && levels.size() == constants.size()
        ? Optional.of(withLevel(level -> levels.contains(level) == value))
        : Optional.empty();
  }

  /** A client that cannot hold the number exactly sends it back as text. */
  private static @Nullable Long wholeNumber(SqlNode constant) {
    if (constant instanceof SqlCall cast
        && Functions.name(cast).equals("cast")
        && CastType.of(cast) == CastType.BIGINT) {
      return wholeNumber(cast.operand(0));
    }
    if (constant instanceof SqlNumericLiteral number && number.isInteger()) {
      return Longs.tryParse(number.getValueAs(BigDecimal.class).toPlainString());
    }
    return Trees.string(constant).map(Longs::tryParse).orElse(null);
  }

  private static Condition between(NestedField column, long min, long max) {
    return (file, rows) -> {
      Optional<NumericColumn> numbers = file.numbers(column);
      try {
        return numbers.isPresent()
            ? RowMatches.exactly(numbers.get().between(min, max, rows))
            : RowMatches.atMost(rows);
      } catch (IOException unknown) {
        return RowMatches.atMost(rows);
      }
    };
  }

  private static Condition withLevel(Predicate<String> wanted) {
    return Condition.asking(
        (index, rows) -> {
          RoaringBitmap found = new RoaringBitmap();
          for (RowIndex.Group group : index.rowGroups()) {
            if (rows.intersects(group.firstRow(), group.endRow())
                && !addRows(index, group, wanted, found)) {
              return RowMatches.atMost(rows);
            }
          }
          found.and(rows);
          return RowMatches.exactly(found);
        });
  }

  /** Returns false if the levels are not known. */
  private static boolean addRows(
      RowIndex index, RowIndex.Group group, Predicate<String> wanted, RoaringBitmap found) {
    Optional<Map<String, Integer>> counts =
        index.counts(HiddenColumn.LEVEL.field().fieldId(), group);
    if (counts.isPresent() && counts.get().keySet().stream().noneMatch(wanted)) {
      return true;
    }
    Optional<Map<String, RoaringBitmap>> levels =
        index.rowsByValue(HiddenColumn.LEVEL.field(), group);
    levels.ifPresent(all -> all.keySet().stream().filter(wanted).map(all::get).forEach(found::or));
    return levels.isPresent();
  }

  private boolean isLevel(SqlNode node) {
    return column(node).filter(HiddenColumn.LEVEL.field()::equals).isPresent();
  }

  private boolean breaksTies(NestedField column) {
    return column.equals(HiddenColumn.SEQ.field())
        || (column.name().equals(DocMapping.TIMESTAMP_NS)
            && CastType.of(column) == CastType.BIGINT);
  }

  private Optional<NestedField> column(SqlNode node) {
    return FieldReference.column(node, alias).flatMap(name -> relation.source(table, name));
  }
}
