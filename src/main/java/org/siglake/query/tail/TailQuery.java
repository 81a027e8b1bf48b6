package org.siglake.query.tail;

import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;

/**
 * The rows that a reader follows.
 *
 * @param tables a table or a pattern
 * @param condition makes the SQL of a filter, anew for each query
 * @param search a further filter, as {@code search()} takes it, or empty
 * @param cursor that of the last answer, or null to start with the newest rows there are
 * @param limit the most rows to start with, or that may wait before the earliest are skipped
 */
public record TailQuery(
    String tables,
    Optional<Supplier<SqlNode>> condition,
    String search,
    @Nullable String cursor,
    int limit) {
  public static final int MAX_LIMIT = 50_000;

  public TailQuery {
    if (limit < 0 || limit > MAX_LIMIT) {
      throw SiglakeException.invalid(
          "The limit is %d, but must be from 0 to %d.", limit, MAX_LIMIT);
    }
  }
}
