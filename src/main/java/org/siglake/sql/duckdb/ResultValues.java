package org.siglake.sql.duckdb;

import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.model.TimeText;
import org.siglake.sql.dialect.Decimals;

/** Turns DuckDB's values into those of JSON: null, strings, booleans, finite numbers and lists. */
final class ResultValues {

  private ResultValues() {}

  static @Nullable Object read(ResultSet row, int column) throws SQLException {
    Object value = row.getObject(column);
    // A java.sql.Timestamp has been through the JVM's zone, which skips some hours.
    return plain(value instanceof Timestamp ? row.getObject(column, LocalDateTime.class) : value);
  }

  private static @Nullable Object plain(@Nullable Object value) throws SQLException {
    if (value == null || value instanceof String || value instanceof Long) {
      return value;
    } else if (value instanceof OffsetDateTime time) {
      return TimeText.of(time.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime());
    } else if (value instanceof LocalDateTime time) {
      return TimeText.of(time);
    } else if (value instanceof Timestamp time) {
      return TimeText.of(time.toLocalDateTime());
    } else if (value instanceof BigDecimal number) {
      return Decimals.shortest(number);
    } else if (value instanceof Number number) {
      return Double.isFinite(number.doubleValue()) ? number : number.toString();
    } else if (value instanceof Blob bytes) {
      return Base64.getEncoder().encodeToString(bytes.getBytes(1, (int) bytes.length()));
    } else if (value instanceof Array array) {
      return list((Object[]) array.getArray());
    } else if (value instanceof Struct struct) {
      return list(struct.getAttributes());
    }
    return value instanceof Boolean ? value : value.toString();
  }

  private static List<@Nullable Object> list(Object[] elements) throws SQLException {
    List<@Nullable Object> list = new ArrayList<>(elements.length);
    for (Object element : elements) {
      list.add(plain(element));
    }
    return list;
  }
}
