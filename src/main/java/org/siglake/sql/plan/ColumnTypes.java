package org.siglake.sql.plan;

import org.apache.iceberg.types.Types;
import org.siglake.sql.syntax.CastType;

/** The SQL type of each stored column. */
public final class ColumnTypes {
  private ColumnTypes() {}

  public static CastType of(Types.NestedField column) {
    return switch (column.type().typeId()) {
      case STRING -> CastType.TEXT;
      case LONG -> CastType.BIGINT;
      case DOUBLE -> CastType.DOUBLE;
      case BOOLEAN -> CastType.BOOLEAN;
      case TIMESTAMP -> CastType.TIMESTAMP;
      case BINARY -> CastType.BYTEA;
      default -> throw new IllegalArgumentException("No field type gives the column " + column);
    };
  }
}
