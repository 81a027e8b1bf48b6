package org.siglake.sql;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.siglake.errors.ErrorCode;
import org.siglake.mapping.Access;
import org.siglake.mapping.TimeRange;
import tools.jackson.databind.JsonNode;

/**
 * One statement to run.
 *
 * @param allowPartial whether to answer without acknowledged rows that cannot be read now
 */
public record Query(
    Access access, Query.Statement statement, boolean allowPartial, Limits limits, Engine engine) {
  /** What is asked: SQL text, a typed query, or what another language has been compiled to. */
  public sealed interface Statement permits Sql, LogQuery, Narrowed, Compiled {}

  /** A typed query, of the rows that also meet a condition which a filter cannot state. */
  public record Narrowed(LogQuery query, SqlNode condition) implements Statement {}

  /** A tree from a {@code SelectBuilder}. The planner changes it, so it can run only once. */
  public record Compiled(SqlSelect tree) implements Statement {}

  /**
   * SQL as a caller wrote it.
   *
   * @param parameters the values of its placeholders, in order
   * @param defaultOrder whether a plain SELECT on one table comes newest first
   * @param times of each table, it sees only the rows in this range, whose end is its {@code now()}
   */
  public record Sql(String text, List<JsonNode> parameters, boolean defaultOrder, TimeRange times)
      implements Statement {
    public Sql(String text, List<JsonNode> parameters, boolean defaultOrder) {
      this(text, parameters, defaultOrder, TimeRange.ALL);
    }
  }

  /** What executes a SELECT. */
  public enum Engine {
    EMBEDDED,
    TRINO
  }

  /** How much a query may return, and how much its plan may expect to read. */
  public record Limits(long maxRowsReturned, long maxRowsScanned, long maxBytesScanned) {
    public static final long NONE = Long.MAX_VALUE;

    /** Cuts the result, and says so in the outcome, but refuses no scan. */
    public static Limits ofRows(long maxRowsReturned) {
      return new Limits(maxRowsReturned, NONE, NONE);
    }

    /** Refuses a query whose cost is over a limit. */
    public void check(Cost cost) {
      check("max_rows_scanned", maxRowsScanned, cost.estimatedRowsProcessed(), "rows");
      check("max_bytes_scanned", maxBytesScanned, cost.estimatedBytesScanned(), "bytes");
    }

    private static void check(String name, long limit, long estimate, String unit) {
      if (estimate > limit) {
        throw ErrorCode.TOO_COSTLY.error(
            "The query would scan up to %d %s, and %s is %d. Narrow its time range, or raise the limit.",
            estimate, unit, name, limit);
      }
    }
  }
}
