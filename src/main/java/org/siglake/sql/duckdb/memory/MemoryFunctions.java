package org.siglake.sql.duckdb.memory;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.calcite.sql.SqlNode;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.siglake.errors.ErrorCode;
import org.siglake.platform.MemoryBudget;
import org.siglake.sql.execution.EmbeddedEngine;

/**
 * The functions that the SQL of {@link Guards} calls. Thread-safe.
 *
 * <pre>
 * siglake_bytes(value)                    about the memory that a value takes
 * siglake_room(bytes, required, varies)   whether there is room for the bytes of a whole batch; if
 *                                         that is required, it fails in place of saying no
 * siglake_room_each(…)                    the same, but counts a constant once for each row
 * siglake_fit(value, free)                the value, once there is room for a copy of its batch
 * siglake_fit_each(…)                     likewise, counting each row
 * siglake_answer(value, free, id)         the value, or a ticket from the {@link ParkedTexts} of an id
 * </pre>
 *
 * A value of up to {@code free} bytes passes without a call into Java.
 */
public final class MemoryFunctions {

  /**
   * The form for text alone is quicker to plan, but no macro can call one that has two forms. A
   * cast to an array of text spells each element once, however many rows share the array. An array
   * in an answer weighs more, as it becomes objects on the heap.
   */
  private static final String MACROS =
      """
      CREATE MACRO siglake_any_bytes(v) AS
        CASE
          WHEN typeof(v) = 'VARCHAR' THEN strlen(CAST(v AS VARCHAR))
          WHEN typeof(v) = 'BLOB' THEN octet_length(CAST(v AS BLOB))
          WHEN ends_with(typeof(v), ']') THEN invoke(lambda l:
            CASE WHEN CASE WHEN len(l) > 16 THEN siglake_room(len(l) * 16, true, true) ELSE true END
              THEN len(l) * 16 + coalesce(list_sum(list_transform(l, lambda e: strlen(e))), 0)
            END, CAST(v AS VARCHAR[]))
          WHEN regexp_matches(typeof(v), '^(STRUCT|TUPLE|ROW)') THEN strlen(CAST(v AS VARCHAR))
          ELSE 16
        END;
      CREATE MACRO siglake_bytes(v VARCHAR) AS strlen(v), (v) AS siglake_any_bytes(v);
      CREATE MACRO siglake_fit(v, free) AS
        CASE WHEN CASE WHEN siglake_any_bytes(v) > free
          THEN siglake_room(siglake_any_bytes(v), true, true) ELSE true END THEN v END;
      CREATE MACRO siglake_fit_each(v, free) AS
        CASE WHEN CASE WHEN siglake_any_bytes(v) > free
          THEN siglake_room_each(siglake_any_bytes(v), true, true) ELSE true END THEN v END;
      CREATE MACRO siglake_answer(v VARCHAR, free, id) AS
        CASE WHEN strlen(v) > free THEN siglake_park(id, strlen(v), v) ELSE v END,
      (v, free, id) AS
        CASE WHEN CASE WHEN siglake_any_bytes(v) > free
          THEN siglake_room_each(4 * siglake_any_bytes(v), true, true) ELSE true END THEN v END
      """;

  private static final long SMALL_STATEMENT_BYTES = 8 << 20;

  private final Headroom headroom;
  private final long maxBatchBytes;
  private final long maxValueBytes;
  private final ParkedTexts.Limits limits;
  private final Map<Long, ParkedTexts> parked = new ConcurrentHashMap<>();
  private final AtomicLong lastId = new AtomicLong();

  public MemoryFunctions(
      MemoryBudget memory, Headroom headroom, Path spillDirectory, long maxSpillBytes) {
    this.headroom = headroom;
    this.maxBatchBytes = memory.engineBytes();
    this.maxValueBytes = maxBatchBytes / 3;
    this.limits =
        new ParkedTexts.Limits(
            memory.answerRowBytes(), spillDirectory, new AtomicLong(maxSpillBytes));
  }

  public void register(Connection connection) throws SQLException {
    try (DuckDBScalarFunctionBuilder steady = DuckDBFunctions.scalarFunction();
        DuckDBScalarFunctionBuilder each = DuckDBFunctions.scalarFunction();
        DuckDBScalarFunctionBuilder park = DuckDBFunctions.scalarFunction();
        Statement statement = connection.createStatement()) {
      room(steady.withName("siglake_room")).register(connection);
      room(each.withName("siglake_room_each")).withVolatile().register(connection);
      park.withName("siglake_park")
          .withParameters(Long.class, Long.class, String.class)
          .withReturnType(String.class)
          .withVolatile()
          .withVectorizedFunction(this::park)
          .register(connection);
      statement.execute(MACROS);
    }
  }

  /** Fails unless there is room to plan and run a statement, which may have many thousand parts. */
  public void requireRoom(SqlNode statement) {
    long bytes = StatementSize.bytes(statement);
    if (bytes > SMALL_STATEMENT_BYTES && !headroom.claim(bytes)) {
      throw ErrorCode.OUT_OF_MEMORY.error(
          "The query has so many parts that it would take about %s MiB, which the server does not"
              + " have free. Shorten it, try again when the server is less busy, or raise"
              + " --memory-limit.",
          bytes >> 20);
    }
  }

  /** A place for the long texts of one answer. */
  public ParkedTexts newParkedTexts() {
    long id = lastId.incrementAndGet();
    ParkedTexts texts = new ParkedTexts(id, limits, () -> parked.remove(id));
    parked.put(id, texts);
    return texts;
  }

  private DuckDBScalarFunctionBuilder room(DuckDBScalarFunctionBuilder builder)
      throws SQLException {
    return builder
        .withParameters(Double.class, Boolean.class, Boolean.class)
        .withReturnType(Boolean.class)
        .withVectorizedFunction(this::room);
  }

  private void room(DuckDBDataChunkReader input, DuckDBWritableVector output) {
    long rows = input.rowCount();
    DuckDBReadableVector sizes = input.vector(0);
    double total = 0;
    double largest = 0;
    for (long row = 0; row < rows; row++) {
      double size = sizes.isNull(row) ? 0 : sizes.getDouble(row);
      total += size;
      largest = Math.max(largest, size);
    }
    boolean granted = rows == 0 || claim(total, largest, input.vector(1).getBoolean(0));
    for (long row = 0; row < rows; row++) {
      output.setBoolean(row, granted);
    }
  }

  private boolean claim(double total, double largest, boolean required) {
    // A batch may be copied once, and a value is built in a buffer that doubles as it fills.
    long needed = (long) (2 * total + 2 * largest);
    if (!required) {
      return total <= maxBatchBytes / 8.0 && headroom.tryClaim(needed);
    }
    if (largest > maxValueBytes) {
      throw Refusal.tooLarge("A value that the query makes", largest, maxValueBytes);
    }
    if (total > maxBatchBytes) {
      throw Refusal.tooLarge(
          "The values that the query makes for one batch of up to 2,048 rows",
          total,
          maxBatchBytes);
    }
    if (!headroom.claim(needed)) {
      throw Refusal.forNow(EmbeddedEngine.OUT_OF_MEMORY);
    }
    return true;
  }

  private void park(DuckDBDataChunkReader input, DuckDBWritableVector output) {
    for (long row = 0; row < input.rowCount(); row++) {
      ParkedTexts texts = requireNonNull(parked.get(input.vector(0).getLong(row)));
      limits.checkRow(input.vector(1).getLong(row));
      output.setString(row, texts.park(input.vector(2).getString(row)));
    }
  }
}
