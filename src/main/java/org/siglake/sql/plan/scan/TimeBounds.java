package org.siglake.sql.plan.scan;

import com.google.common.math.LongMath;
import java.util.Optional;
import org.apache.calcite.sql.SqlKind;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.siglake.mapping.TimeRange;

/** The event times that a filter allows. */
public final class TimeBounds {
  private TimeBounds() {}

  public static TimeRange of(Expression filter, String column) {
    if (filter instanceof And and) {
      return of(and.left(), column).intersect(of(and.right(), column));
    }
    if (filter instanceof Or or) {
      return of(or.left(), column).span(of(or.right(), column));
    }
    if (!(filter instanceof UnboundPredicate<?> predicate)
        || !predicate.ref().name().equals(column)) {
      return TimeRange.ALL;
    }
    return switch (predicate.op()) {
      case LT -> new TimeRange(Long.MIN_VALUE, LongMath.saturatedSubtract(bound(predicate), 1));
      case LT_EQ -> new TimeRange(Long.MIN_VALUE, bound(predicate));
      case GT -> new TimeRange(LongMath.saturatedAdd(bound(predicate), 1), Long.MAX_VALUE);
      case GT_EQ -> new TimeRange(bound(predicate), Long.MAX_VALUE);
      case EQ -> new TimeRange(bound(predicate), bound(predicate));
      default -> TimeRange.ALL;
    };
  }

  /** The values that stand in a comparison's relation to a bound, if those are one range. */
  public static Optional<TimeRange> of(SqlKind comparison, long bound) {
    return Optional.ofNullable(
        switch (comparison) {
          case LESS_THAN -> new TimeRange(Long.MIN_VALUE, LongMath.saturatedSubtract(bound, 1));
          case LESS_THAN_OR_EQUAL -> new TimeRange(Long.MIN_VALUE, bound);
          case GREATER_THAN -> new TimeRange(LongMath.saturatedAdd(bound, 1), Long.MAX_VALUE);
          case GREATER_THAN_OR_EQUAL -> new TimeRange(bound, Long.MAX_VALUE);
          case EQUALS -> new TimeRange(bound, bound);
          default -> null;
        });
  }

  private static long bound(UnboundPredicate<?> predicate) {
    return (Long) predicate.literal().value();
  }
}
