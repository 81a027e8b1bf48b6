package org.siglake.sql;

import java.util.List;
import org.siglake.json.PathType;

/**
 * The fields of some rows, the most common first.
 *
 * @param rows how many rows there are
 * @param truncated whether they have more fields than these
 * @param rowsScanned those that had to be read, as metadata did not have their counts
 */
public record FieldList(
    List<Field> fields, long rows, boolean truncated, long rowsScanned, List<String> warnings) {

  /**
   * One field.
   *
   * @param count the rows that have it
   * @param column whether it is a column, in some table of a pattern
   * @param aliases the other names by which that column is found
   */
  public record Field(
      String name, List<PathType> types, long count, boolean column, List<String> aliases) {}
}
