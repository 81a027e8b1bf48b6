package org.siglake.sql.plan;

import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.GT;

import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.siglake.freshness.BufferedRows;
import org.siglake.freshness.TableView;
import org.siglake.mapping.TimeRange;

/**
 * What one mention of a table has to read.
 *
 * @param files those that pruning left, newest first
 */
public record ScanPlan(TableView view, List<DataFile> files, BufferedRows buffer) {

  /** Leaves out the files and the buffered rows on which a filter cannot hold. */
  static ScanPlan of(TableView view, Expression filter) {
    Types.NestedField time = view.schema().findField(view.mapping().timestampField());
    InclusiveMetricsEvaluator evaluator = new InclusiveMetricsEvaluator(view.schema(), filter);
    // With the newest file first, "the newest n rows" can skip most of the others.
    List<DataFile> files =
        view.files().stream()
            .filter(evaluator::eval)
            .sorted(Comparator.comparingLong((DataFile file) -> latestTime(file, time)).reversed())
            .toList();
    TimeRange range = times(filter, time.name());
    return new ScanPlan(view, files, view.buffer(range.minMicros(), range.maxMicros()));
  }

  public long fileRows() {
    return files.stream().mapToLong(DataFile::recordCount).sum();
  }

  public long fileBytes() {
    return files.stream().mapToLong(DataFile::fileSizeInBytes).sum();
  }

  private static long latestTime(DataFile file, Types.NestedField time) {
    ByteBuffer bound = file.upperBounds() == null ? null : file.upperBounds().get(time.fieldId());
    return bound == null ? Long.MAX_VALUE : Conversions.<Long>fromByteBuffer(time.type(), bound);
  }

  private static TimeRange times(Expression filter, String column) {
    if (filter instanceof And and) {
      TimeRange left = times(and.left(), column);
      TimeRange right = times(and.right(), column);
      return new TimeRange(
          Math.max(left.minMicros(), right.minMicros()),
          Math.min(left.maxMicros(), right.maxMicros()));
    }
    if (filter instanceof Or or) {
      return times(or.left(), column).span(times(or.right(), column));
    }
    if (!(filter instanceof UnboundPredicate<?> predicate)
        || !predicate.ref().name().equals(column)) {
      return TimeRange.ALL;
    }
    return switch (predicate.op()) {
      case LT, LT_EQ -> new TimeRange(Long.MIN_VALUE, bound(predicate));
      case GT, GT_EQ -> new TimeRange(bound(predicate), Long.MAX_VALUE);
      case EQ -> new TimeRange(bound(predicate), bound(predicate));
      default -> TimeRange.ALL;
    };
  }

  private static long bound(UnboundPredicate<?> predicate) {
    return (Long) predicate.literal().value();
  }
}
