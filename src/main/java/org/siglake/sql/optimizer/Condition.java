package org.siglake.sql.optimizer;

import java.io.IOException;
import java.util.List;
import java.util.function.BiFunction;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.datafile.index.RowIndex;
import org.siglake.datafile.index.RowMatches;
import org.siglake.mapping.TimeRange;

/** A test of a table's rows that accelerators can answer, in whole or in part. */
interface Condition {
  Condition UNKNOWN = (file, rows) -> RowMatches.atMost(rows);
  Condition ALWAYS = (file, rows) -> RowMatches.exactly(rows);

  /** Those of some rows on which it is true. */
  RowMatches test(CandidateFile file, RoaringBitmap rows);

  /** A question for a file's accelerators. */
  static Condition asking(BiFunction<RowIndex, RoaringBitmap, RowMatches> question) {
    return (file, rows) ->
        file.index().map(index -> question.apply(index, rows)).orElse(RowMatches.atMost(rows));
  }

  static Condition within(TimeRange times) {
    return (file, rows) -> {
      try {
        int from = file.rowsBefore(times.minMicros());
        int to =
            times.maxMicros() == Long.MAX_VALUE
                ? file.rows()
                : file.rowsBefore(times.maxMicros() + 1);
        return RowMatches.exactly(from < to ? rows.selectRange(from, to) : new RoaringBitmap());
      } catch (IOException unknown) {
        return RowMatches.atMost(rows);
      }
    };
  }

  static Condition all(List<Condition> conditions) {
    return (file, rows) -> {
      RowMatches matches = RowMatches.exactly(rows);
      for (int i = 0; i < conditions.size() && !matches.possible().isEmpty(); i++) {
        matches = matches.narrowedTo(conditions.get(i).test(file, matches.possible()));
      }
      return matches;
    };
  }

  static Condition any(List<Condition> conditions) {
    return (file, rows) -> {
      RowMatches matches = RowMatches.exactly(new RoaringBitmap());
      for (Condition condition : conditions) {
        RoaringBitmap open = RoaringBitmap.andNot(rows, matches.certain());
        matches = open.isEmpty() ? matches : matches.or(condition.test(file, open));
      }
      return matches;
    };
  }

  /** This, and on the rows that it leaves in doubt another test of the same. */
  default Condition refinedBy(Condition other) {
    return (file, rows) -> test(file, rows).refinedBy(doubtful -> other.test(file, doubtful));
  }

  /** For a test that only saves time. It passes every buffered row. */
  default Condition inFilesOnly() {
    return (file, rows) -> file.isBuffered() ? RowMatches.exactly(rows) : test(file, rows);
  }

  /** True wherever this is false or null. */
  default Condition complement() {
    return (file, rows) -> test(file, rows).complementIn(rows);
  }

  /** For a test that is necessary for another, but not enough. */
  default Condition necessary() {
    return (file, rows) -> RowMatches.atMost(test(file, rows).possible());
  }

  /** For a test that the engine goes on to make, even of the rows that metadata has counted. */
  default Condition checkedLater() {
    return (file, rows) -> RowMatches.exactly(test(file, rows).possible());
  }
}
