package org.siglake.query.tail;

import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.search.Filter;
import org.siglake.tenancy.TenantId;

/**
 * The rows that a reader follows.
 *
 * @param tables a table or a pattern
 * @param search a further filter, as {@code search()} takes it, or empty
 * @param cursor that of the last answer, or null to start with the newest rows there are
 * @param limit the most rows to start with, or that may wait before the earliest are skipped
 */
public record TailQuery(
    TenantId tenant,
    String tables,
    Filter filter,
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
