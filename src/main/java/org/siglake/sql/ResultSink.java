package org.siglake.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a result as it is produced: its column names once, then each row. */
public interface ResultSink {
  /** The names are all different. */
  void columns(List<String> names);

  /**
   * Each value is null, a string, a boolean, a finite number or a list of such. Times are strings
   * in RFC 3339, and bytes in base64.
   */
  void row(List<@Nullable Object> values);
}
