package org.siglake.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.tree.ValueType;

/** Takes a result as it is produced: its columns once, then each row. */
public interface ResultSink {
  /** A column, with its type as far as the planner knows it. */
  record Column(String name, ValueType type) {}

  /** The names are all different. */
  default void columns(List<Column> columns) {}

  /**
   * Each value is null, a string, a boolean, a finite number or a list of such. Times are strings
   * in RFC 3339, and bytes in base64.
   */
  void row(List<@Nullable Object> values);
}
