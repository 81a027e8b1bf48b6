package org.siglake.mapping;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** The type of a declared field. */
public enum FieldType {
  TEXT,
  LONG,
  DOUBLE,
  BOOL,
  DATETIME,
  BYTES,
  JSON;

  public ArrowType arrowType() {
    return switch (this) {
      case TEXT, JSON -> ArrowType.Utf8.INSTANCE;
      case LONG -> new ArrowType.Int(64, true);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case BOOL -> ArrowType.Bool.INSTANCE;
      case DATETIME -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
      case BYTES -> ArrowType.Binary.INSTANCE;
    };
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
