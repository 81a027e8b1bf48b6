package org.siglake.sql.tree;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlCall;
import org.apache.iceberg.types.Types;

/** The types that a cast can name. */
public enum CastType {
  TEXT(ValueType.TEXT),
  SMALLINT(ValueType.NUMBER),
  INTEGER(ValueType.NUMBER),
  BIGINT(ValueType.NUMBER),
  DOUBLE(ValueType.NUMBER),
  DECIMAL(ValueType.NUMBER),
  BOOLEAN(ValueType.BOOLEAN),
  TIMESTAMP(ValueType.TIME),
  DATE(ValueType.TIME),
  TIME(ValueType.UNKNOWN),
  INTERVAL(ValueType.INTERVAL),
  BYTEA(ValueType.UNKNOWN);

  /** The most words in the name of a type. */
  public static final int MAX_WORDS = 4;

  private final ValueType valueType;

  CastType(ValueType valueType) {
    this.valueType = valueType;
  }

  public ValueType valueType() {
    return valueType;
  }

  /** The type that a call of {@code cast} or {@code try_cast} converts to. */
  public static CastType of(SqlCall cast) {
    String name = Trees.string(cast.operand(1)).orElse("");
    return named(name).orElseThrow(() -> SqlErrors.at(cast, unknown(name)));
  }

  /** The type of a stored column. */
  public static CastType of(Types.NestedField column) {
    return switch (column.type().typeId()) {
      case STRING -> TEXT;
      case LONG -> BIGINT;
      case DOUBLE -> DOUBLE;
      case BOOLEAN -> BOOLEAN;
      case TIMESTAMP -> TIMESTAMP;
      case BINARY -> BYTEA;
      default -> throw new IllegalArgumentException("No field type gives the column " + column);
    };
  }

  public static Optional<CastType> named(String name) {
    return Optional.ofNullable(
        switch (name.toLowerCase(Locale.ROOT)) {
          case "text", "varchar", "character varying", "string", "json", "jsonb" -> TEXT;
          case "smallint", "int2" -> SMALLINT;
          case "integer", "int", "int4" -> INTEGER;
          case "bigint", "int8", "long" -> BIGINT;
          case "double", "double precision", "float", "float8", "float4", "real" -> DOUBLE;
          case "decimal", "numeric" -> DECIMAL;
          case "boolean", "bool" -> BOOLEAN;
          case "timestamp", "timestamptz", "datetime" -> TIMESTAMP;
          case "timestamp with time zone", "timestamp without time zone" -> TIMESTAMP;
          case "date" -> DATE;
          case "time" -> TIME;
          case "interval" -> INTERVAL;
          case "bytea", "varbinary" -> BYTEA;
          default -> null;
        });
  }

  public static String unknown(String name) {
    String known = Arrays.stream(values()).map(CastType::name).collect(Collectors.joining(", "));
    return "Unknown type \"%s\". The types are %s.".formatted(name, known.toLowerCase(Locale.ROOT));
  }
}
