package org.siglake.sql;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.datafile.HiddenColumn;
import org.siglake.mapping.TimeRange;
import org.siglake.search.Filter;

/**
 * A question about logs, for a front end whose language is not SQL. It is planned as the equivalent
 * SQL is, and none of its strings is ever read as SQL.
 *
 * @param tables a table, or a pattern such as {@code app-*}
 * @param search a further filter, or empty: text as {@code search()} takes it, whose meaning
 *     depends on the fields of the tables
 * @param limit the most rows of the result
 */
public record LogQuery(
    String tables, TimeRange times, Filter filter, String search, Result result, long limit)
    implements Query.Statement {
  /**
   * The name of a result's column of buckets, or of event times. No declared field can have it, or
   * the next.
   */
  public static final String TIME = "$time";

  public static final String COUNT = "$count";

  /** The column that numbers rows in the order of their arrival. */
  public static final String SEQ = HiddenColumn.SEQ.sqlName();

  public LogQuery {
    checkArgument(limit >= 0, "The limit is %s, but cannot be negative", limit);
  }

  /** What to give of the rows that match. */
  public sealed interface Result {}

  /** By event time, and within one time by arrival; or by arrival alone. */
  public enum Order {
    NEWEST_FIRST,
    OLDEST_FIRST,
    LATEST_ARRIVAL_FIRST,
    EARLIEST_ARRIVAL_FIRST
  }

  /**
   * The rows themselves.
   *
   * @param columns stored or hidden columns, or fields; {@code *} stands for all stored columns
   */
  public record Rows(List<String> columns, Order order) implements Result {
    public Rows {
      checkArgument(!columns.isEmpty(), "Name a column, or *");
    }
  }

  /**
   * The columns {@link #TIME} if there are buckets, each key as text, and {@link #COUNT}. They come
   * oldest bucket first, then largest count first, then by the keys.
   *
   * @param bucket the width of the buckets, which are counted from the epoch; or null for none
   * @param keys names of fields, as {@code field()} takes them; a missing value is a group too
   */
  public record Counts(@Nullable Duration bucket, List<String> keys) implements Result {
    public Counts {
      checkArgument(
          bucket == null
              || (bucket.compareTo(Duration.ZERO) > 0 && bucket.toNanosPart() % 1000 == 0),
          "The bucket is %s, but must be a positive number of microseconds",
          bucket);
      keys = keys.stream().distinct().toList();
    }
  }

  /**
   * Each value of a field that begins with a prefix, and the {@link #COUNT} of the rows that have
   * it, the most common first. Each element of an array is a value.
   */
  public record Values(String field, String prefix) implements Result {}
}
