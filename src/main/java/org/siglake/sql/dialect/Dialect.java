package org.siglake.sql.dialect;

import org.apache.calcite.sql.SqlCall;

/** What an engine spells in its own way. */
public interface Dialect {
  /** The only way for a caller's name into the engine's SQL. */
  String name(String name);

  /** The only way for a caller's string into the engine's SQL. */
  String string(String value);

  /** Writes a call of an operator, or of a function that is no aggregate. */
  void call(SqlCall call, ExpressionWriter out);

  /** Writes a call of an aggregate or a window function, up to its OVER. */
  void aggregate(AggregateCall call, ExpressionWriter out);
}
