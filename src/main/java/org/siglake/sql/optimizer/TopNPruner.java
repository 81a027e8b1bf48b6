package org.siglake.sql.optimizer;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.lucene.util.LongHeap;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.NumericColumn;
import org.siglake.sql.plan.scan.Relation;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Drops the rows that the wanted number of others are sure to come before, by one sort key after
 * another. So a page reads its own rows and no more, however many share a time. Not thread-safe.
 */
final class TopNPruner {
  private static final Logger LOG = LoggerFactory.getLogger(TopNPruner.class);

  /** Each takes a long on the heap. */
  static final int MAX_ROWS = 200_000;

  /** A query without a LIMIT wants as many rows as an answer may have, and seldom finds them. */
  private static final int FIRST_CAPACITY = 1024;

  /** A sort key that is a column of longs or of times in every table. */
  record Key(Relation relation, String column, boolean descending) {
    NestedField in(CandidateFile file) {
      return relation.source(file.table(), column).orElseThrow();
    }

    /** Rows with a higher rank come first. The rank of a rank is the value. */
    long rank(long value) {
      return descending ? value : ~value;
    }

    /** A rank that no row of a file is above, by its manifest. */
    long best(CandidateFile file) {
      OptionalLong extreme = file.extreme(in(file), descending);
      return extreme.isPresent() ? rank(extreme.getAsLong()) : Long.MAX_VALUE;
    }
  }

  private final Key key;
  private final int wanted;

  /** The ranks of the best rows so far that are sure to meet the filter. */
  private final LongHeap ranks;

  private TopNPruner(Key key, int wanted) {
    this.key = key;
    this.wanted = wanted;
    this.ranks = new LongHeap(Math.min(wanted, FIRST_CAPACITY));
  }

  /**
   * Cuts some files down to their first rows, and leaves in the list those that may have any.
   *
   * @param narrow applies the filter to a file, which is then known to be in the running
   */
  static void apply(
      List<Key> keys, int wanted, List<CandidateFile> files, Consumer<CandidateFile> narrow) {
    TopNPruner cut = new TopNPruner(keys.get(0), wanted);
    Map<CandidateFile, RoaringBitmap> tied = new LinkedHashMap<>();
    Map<CandidateFile, Long> bests = Maps.toMap(files, cut.key::best);
    files.sort(Comparator.comparing(bests::get, Comparator.reverseOrder()));
    for (CandidateFile file : files) {
      if (!cut.isFull() || requireNonNull(bests.get(file)) >= cut.ranks.top()) {
        narrow.accept(file);
        cut.offer(file, file.matches().possible(), tied);
      }
    }
    files.removeIf(file -> cut.isFull() && requireNonNull(bests.get(file)) < cut.ranks.top());
    cut.finish(tied, keys.subList(1, keys.size()));
  }

  private boolean isFull() {
    return ranks.size() == wanted;
  }

  /** A file whose values are not known keeps its rows, which may then count or not. */
  private void offer(
      CandidateFile file, RoaringBitmap rows, Map<CandidateFile, RoaringBitmap> offered) {
    Optional<NumericColumn> numbers =
        rows.isEmpty() ? Optional.empty() : file.numbers(key.in(file));
    if (numbers.isPresent()) {
      try {
        numbers.get().visit(new Ranker(RoaringBitmap.and(rows, file.matches().certain())));
        offered.put(file, rows);
      } catch (IOException unknown) {
        LOG.debug("Leaving a file to the scan, which will say what is wrong with it", unknown);
      }
    }
  }

  /** Drops the rows below the last wanted rank, and has the next key choose among those at it. */
  private void finish(Map<CandidateFile, RoaringBitmap> offered, List<Key> rest) {
    if (!isFull()) {
      return;
    }
    long edge = ranks.top();
    int atEdge = 0;
    for (; ranks.size() > 0 && ranks.top() == edge; ranks.pop()) {
      atEdge++;
    }
    Map<CandidateFile, RoaringBitmap> tied = new LinkedHashMap<>();
    offered.forEach((file, rows) -> tied.put(file, dropBelow(key.rank(edge), file, rows)));
    long count = tied.values().stream().mapToLong(RoaringBitmap::getLongCardinality).sum();
    if (!rest.isEmpty() && count > atEdge) {
      TopNPruner next = new TopNPruner(rest.get(0), atEdge);
      Map<CandidateFile, RoaringBitmap> known = new LinkedHashMap<>();
      tied.forEach((file, rows) -> next.offer(file, rows, known));
      next.finish(known, rest.subList(1, rest.size()));
    }
  }

  /** Returns the rows that have the very value. */
  private RoaringBitmap dropBelow(long value, CandidateFile file, RoaringBitmap rows) {
    NumericColumn numbers = file.numbers(key.in(file)).orElseThrow();
    try {
      RoaringBitmap kept =
          key.descending()
              ? numbers.between(value, Long.MAX_VALUE, rows)
              : numbers.between(Long.MIN_VALUE, value, rows);
      file.drop(RoaringBitmap.andNot(rows, kept));
      return numbers.between(value, value, kept);
    } catch (IOException unknown) {
      return new RoaringBitmap();
    }
  }

  /** Looks from the end that is likely to be best, and into no run that cannot change the edge. */
  private final class Ranker implements NumericColumn.Visitor {
    private final RoaringBitmap rows;

    Ranker(RoaringBitmap rows) {
      this.rows = rows;
    }

    @Override
    public boolean enters(int from, int to, long min, long max) {
      return (!isFull() || key.rank(key.descending() ? max : min) > ranks.top())
          && rows.intersects(from, to);
    }

    @Override
    public void value(int row, long value) {
      if ((!isFull() || key.rank(value) > ranks.top()) && rows.contains(row)) {
        if (isFull()) {
          ranks.updateTop(key.rank(value));
        } else {
          ranks.push(key.rank(value));
        }
      }
    }

    @Override
    public int nth(int step, int count) {
      return key.descending() ? count - 1 - step : step;
    }
  }
}
