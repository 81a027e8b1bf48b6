package org.siglake.sql.trino;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.model.TimeText;
import org.siglake.sql.dialect.Decimals;
import tools.jackson.databind.JsonNode;

/** Turns the values of Trino's answer into those of ours. */
final class TrinoValues {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS VV", Locale.ROOT);

  private TrinoValues() {}

  static List<@Nullable Object> row(JsonNode values, JsonNode columns) {
    List<@Nullable Object> row = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      row.add(value(values.get(i), columns.get(i).get("typeSignature")));
    }
    return row;
  }

  private static @Nullable Object value(JsonNode value, JsonNode type) {
    if (value.isNull()) {
      return null;
    }
    String name = type.get("rawType").asString();
    return switch (name) {
      case "varchar", "varbinary", "date" -> value.asString();
      case "boolean" -> value.asBoolean();
      case "smallint", "integer", "bigint" -> value.asLong();
      case "double" -> value.isNumber() ? value.asDouble() : value.asString();
      case "decimal" -> Decimals.shortest(new BigDecimal(value.asString()));
      case "timestamp with time zone" -> TimeText.of(TIME.parse(value.asString(), Instant::from));
      case "array" -> array(value, type.at("/arguments/0/value"));
      default -> throw SiglakeException.invalid(TrinoSql.refusal("a result of the type " + name));
    };
  }

  private static List<@Nullable Object> array(JsonNode elements, JsonNode type) {
    List<@Nullable Object> array = new ArrayList<>();
    elements.forEach(element -> array.add(value(element, type)));
    return array;
  }
}
