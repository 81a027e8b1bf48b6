package org.siglake.sql.plan;

import java.util.OptionalLong;
import org.apache.calcite.sql.SqlNode;

/** Evaluates constant times, so that a bound prunes by the very value that the engine compares. */
@FunctionalInterface
public interface TimeConstants {
  /** Microseconds since the epoch, or nothing if the expression is null or not a time. */
  OptionalLong micros(SqlNode constant);
}
