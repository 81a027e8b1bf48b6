package org.siglake.sql;

import java.util.List;

/**
 * The values of a field in some rows, the most common first.
 *
 * @param truncated whether it has more values than these
 * @param rowsScanned the rows that had to be read, as metadata did not have their counts
 */
public record ValueList(
    String field,
    List<ValueCount> values,
    boolean truncated,
    long rowsScanned,
    List<String> warnings) {

  /** A value as text, and the rows that have it. */
  public record ValueCount(String value, long count) {}
}
