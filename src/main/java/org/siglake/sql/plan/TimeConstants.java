package org.siglake.sql.plan;

import java.util.OptionalLong;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.siglake.sql.syntax.Trees;

/** Evaluates constant times, so that a bound prunes by the very value that the engine compares. */
@FunctionalInterface
public interface TimeConstants {
  /** Microseconds since the epoch, or nothing if the expression is null or not a time. */
  OptionalLong micros(SqlNode constant);

  /** As {@link #micros}, for any expression. */
  default OptionalLong ofConstant(SqlNode node) {
    boolean varies =
        Trees.contains(node, part -> part instanceof SqlIdentifier || Trees.isUnsteady(part));
    return varies ? OptionalLong.empty() : micros(node);
  }
}
