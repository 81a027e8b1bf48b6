package org.siglake.sql.optimizer;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.HiddenColumn;
import org.siglake.freshness.TableView;
import org.siglake.mapping.TimeRange;
import org.siglake.sql.plan.SortKey;
import org.siglake.sql.plan.scan.FieldReference;
import org.siglake.sql.plan.scan.Relation;
import org.siglake.sql.plan.scan.TableReference;
import org.siglake.sql.tree.Trees;

/**
 * A SELECT on one table that wants only its newest or its oldest rows. If enough of those lie
 * beyond some time, nothing on the other side of it needs to be read.
 *
 * @param keys the leading sort keys that are the time or break its ties
 * @param byTime whether the first of them is the time column itself
 */
record TopN(List<TopNPruner.Key> keys, boolean byTime, long wanted) {
  /**
   * The reference must be alone in a SELECT that neither groups nor is DISTINCT.
   *
   * @param cap the most rows that anybody will take of the SELECT
   */
  static Optional<TopN> of(TableReference reference, Relation relation, long cap) {
    SqlSelect select = reference.select();
    if (!select.hasOrderBy()
        || select.getQualify() != null
        || relation.timeColumn().isEmpty()
        || !keepsRows(select.getSelectList())
        || !keepsRows(requireNonNull(select.getOrderList()))) {
      return Optional.empty();
    }
    List<TopNPruner.Key> keys =
        requireNonNull(select.getOrderList()).stream()
            .map(item -> key(SortKey.of(item, select), reference.alias().orElseThrow(), relation))
            .takeWhile(Optional::isPresent)
            .flatMap(Optional::stream)
            .toList();
    String time = relation.timeColumn().orElseThrow();
    return Paging.of(select)
        .map(paging -> LongMath.saturatedAdd(Math.min(cap, paging.limit()), paging.offset()))
        .filter(wanted -> !keys.isEmpty() && wanted > 0 && wanted < Integer.MAX_VALUE)
        .map(wanted -> new TopN(keys, keys.get(0).column().equalsIgnoreCase(time), wanted));
  }

  private static Optional<TopNPruner.Key> key(SortKey key, String alias, Relation relation) {
    return FieldReference.column(key.expression(), alias)
        .filter(name -> relation.members().stream().allMatch(it -> isSortedBy(it, name, relation)))
        .map(name -> new TopNPruner.Key(relation, name, key.descending()));
  }

  private static boolean isSortedBy(TableView table, String column, Relation relation) {
    List<String> sorted = table.mapping().sortColumns();
    return relation
        .source(table, column)
        .filter(own -> own.equals(HiddenColumn.SEQ.field()) || sorted.contains(own.name()))
        .isPresent();
  }

  boolean newest() {
    return keys.get(0).descending();
  }

  /** The files that matter most come first. */
  Comparator<CandidateFile> order() {
    return Comparator.comparingLong(
        file -> newest() ? ~file.bounds().maxMicros() : file.bounds().minMicros());
  }

  /** Finds how far back, or forward, the first so many of some rows reach. Not thread-safe. */
  final class Reach {
    private final long rows;

    /** For each time, so many more rows are known to lie at or beyond it. */
    private final NavigableMap<Long, Long> counts =
        new TreeMap<>(newest() ? Comparator.<Long>reverseOrder() : Comparator.<Long>naturalOrder());

    private TimeRange range = TimeRange.ALL;

    Reach(long rows) {
      this.rows = rows;
    }

    void add(CandidateFile file, RoaringBitmap some) {
      int all = some.getCardinality();
      int taken = (int) Math.min(all, rows);
      if (taken > 0) {
        try {
          add(file.timeOf(some.select(newest() ? all - taken : taken - 1)), taken);
        } catch (IOException unknown) {
          add(newest() ? file.bounds().minMicros() : file.bounds().maxMicros(), taken);
        }
      }
    }

    /** Holds that many rows, or else all there are. */
    TimeRange range() {
      return range;
    }

    private void add(long micros, long count) {
      counts.merge(micros, count, Long::sum);
      long total = 0;
      for (Map.Entry<Long, Long> entry : counts.entrySet()) {
        total += entry.getValue();
        if (total >= rows) {
          long edge = entry.getKey();
          range =
              newest() ? new TimeRange(edge, Long.MAX_VALUE) : new TimeRange(Long.MIN_VALUE, edge);
          counts.tailMap(edge, false).clear();
          return;
        }
      }
    }
  }

  /** Whether each row gives one row, whatever the others are. */
  private static boolean keepsRows(SqlNode node) {
    return !Trees.contains(node, part -> part.getKind() == SqlKind.OVER || Trees.makesRows(part));
  }
}
