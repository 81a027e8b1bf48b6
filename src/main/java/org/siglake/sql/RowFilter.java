package org.siglake.sql;

import java.time.Instant;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a table are meant.
 *
 * @param now what {@code now()} stands for
 * @param start the earliest event time, inclusive
 * @param end the latest, exclusive
 */
public record RowFilter(
    Condition condition, Instant now, @Nullable Instant start, @Nullable Instant end) {
  /** A condition on a row. */
  public sealed interface Condition {}

  /** A caller's SQL, as after WHERE. */
  public record Sql(String predicate) implements Condition {}

  /** One that Siglake has derived. Planning changes a tree, so each plan builds its own. */
  public record Derived(Supplier<SqlNode> tree) implements Condition {}

  public RowFilter(String predicate, Instant now, @Nullable Instant start, @Nullable Instant end) {
    this(new Sql(predicate), now, start, end);
  }
}
