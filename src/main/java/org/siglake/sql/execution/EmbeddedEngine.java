package org.siglake.sql.execution;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.sql.optimizer.TopNProbe;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.scan.TimeConstants;

/** All that the rest of Siglake knows of the database that executes plans. Thread-safe. */
public interface EmbeddedEngine extends AutoCloseable {
  String OUT_OF_MEMORY =
      "The query ran out of memory. Narrow its time range, try again when the server is less busy,"
          + " or raise --memory-limit.";

  /** What running a plan took. */
  record Run(long bufferedRowsRead, long bytesRead, long bytesSpilled) {}

  /** One query's use of the engine. For one thread at a time, but any may interrupt it. */
  interface Session extends TimeConstants, AutoCloseable {
    /** Runs a plan, and hands over each of its first rows in the values of JSON, as it comes. */
    Run run(QueryPlan plan, long maxRows, Consumer<List<@Nullable Object>> rows);

    /** False too if the probe fails. The query itself will then say why, if it meets the cause. */
    boolean succeeds(TopNProbe probe, QueryPlan plan);

    /** The names of the operators as a tree. Their details would name files and our own SQL. */
    String explain(QueryPlan plan);

    /** The positions of the rows that meet the WHERE of a plan that reads one file at most. */
    RoaringBitmap positions(QueryPlan plan);

    /** Makes the statement at hand fail, if there is one. */
    void interrupt();

    @Override
    void close();
  }

  /**
   * Opens a session.
   *
   * @param checkpoint throws if the query must stop
   */
  Session session(Runnable checkpoint);

  /** A test, to repeat while a query runs, of whether the process has grown to its limit since. */
  BooleanSupplier memoryWatch();

  @Override
  void close();

  static SiglakeException outOfMemory(Throwable cause) {
    return ErrorCode.OUT_OF_MEMORY.error(cause, OUT_OF_MEMORY);
  }
}
