package org.siglake.logql.template;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.siglake.logql.text.Quantity;
import tools.jackson.databind.JsonNode;

/**
 * The values of a template, as Go treats them: null, strings, booleans, longs, doubles, times,
 * lists and maps. The labels are the one map that is not sorted.
 */
final class GoValues {
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .appendPattern("uuuu-MM-dd HH:mm:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
          .appendPattern(" xx z")
          .toFormatter(Locale.ENGLISH);

  private GoValues() {}

  static Object number(String literal) {
    Long whole = Longs.tryParse(literal.replace("+", ""));
    return whole == null ? (Object) Double.valueOf(literal) : whole;
  }

  /** Every number of JSON is a double. */
  static @Nullable Object of(JsonNode json) {
    if (json.isObject()) {
      Map<String, @Nullable Object> members = new TreeMap<>();
      json.forEachEntry((name, value) -> members.put(name, of(value)));
      return members;
    }
    if (json.isArray()) {
      List<@Nullable Object> items = new ArrayList<>();
      json.forEach(item -> items.add(of(item)));
      return items;
    }
    if (json.isNumber()) {
      return Double.valueOf(json.asString());
    }
    return json.isBoolean() ? (Object) json.asBoolean() : json.stringValue(null);
  }

  static String print(@Nullable Object value) {
    if (value instanceof Double number) {
      double size = Math.abs(number);
      return Double.isFinite(size) && size != 0 && (size < 1e-4 || size >= 1e21)
          ? new DecimalFormat(
                  "0.################E00", DecimalFormatSymbols.getInstance(Locale.ROOT))
              .format(number)
              .replaceFirst("E(?=\\d)", "e+")
              .replace('E', 'e')
          : Quantity.print(number);
    }
    if (value instanceof List<?> || value instanceof Map<?, ?>) {
      boolean map = value instanceof Map<?, ?>;
      StringJoiner text = new StringJoiner(" ", map ? "map[" : "[", "]");
      forEach(
          value,
          (key, item) -> text.add((map ? key + ":" : "") + (item == null ? "<nil>" : print(item))));
      return text.toString();
    }
    if (value instanceof ZonedDateTime time) {
      return TIME.format(time).replaceFirst(" Z$", " UTC");
    }
    return value == null ? "<no value>" : value.toString();
  }

  static boolean isTrue(@Nullable Object value) {
    if (value instanceof Number number) {
      return number.doubleValue() != 0;
    }
    return value != null && !List.of(false, "", List.of(), Map.of()).contains(value);
  }

  /** A map goes in the order of its keys. */
  static void forEach(@Nullable Object container, BiConsumer<Object, @Nullable Object> use) {
    if (container instanceof Map<?, ?> map) {
      new TreeMap<Object, @Nullable Object>(map).forEach(use);
    } else if (container instanceof List<?> list) {
      IntStream.range(0, list.size()).forEach(i -> use.accept((long) i, list.get(i)));
    } else if (container instanceof Long count) {
      LongStream.range(0, count).forEach(i -> use.accept(i, i));
    } else {
      throw new TemplateException("range cannot go through " + print(container));
    }
  }

  /** A missing label is empty, and a missing member of JSON is null. */
  static @Nullable Object item(@Nullable Object container, @Nullable Object key) {
    if (container instanceof Map<?, ?> map && key instanceof String) {
      Object value = map.get(key);
      return value == null && !(map instanceof SortedMap<?, ?>) ? "" : value;
    }
    if (container instanceof List<?> list
        && key instanceof Long index
        && index >= 0
        && index < list.size()) {
      return list.get(index.intValue());
    }
    if (container == null) {
      return null;
    }
    throw new TemplateException("%s has no item %s".formatted(print(container), print(key)));
  }

  static long length(@Nullable Object value) {
    if (value instanceof String text) {
      return text.getBytes(UTF_8).length;
    }
    if (value instanceof Map<?, ?> map) {
      return map.size();
    }
    if (value instanceof List<?> list) {
      return list.size();
    }
    throw new TemplateException(print(value) + " has no length");
  }

  /** Only values of one type compare, so that "500" is not quietly other than 500. */
  static int compare(@Nullable Object left, @Nullable Object right) {
    if (left instanceof String one && right instanceof String other) {
      return one.compareTo(other);
    }
    if (left instanceof Long one && right instanceof Long other) {
      return one.compareTo(other);
    }
    if (left instanceof Double one && right instanceof Double other) {
      return one.compareTo(other);
    }
    if (left == null || right == null || (left instanceof Boolean && right instanceof Boolean)) {
      return Objects.equals(left, right) ? 0 : 1;
    }
    throw new TemplateException(
        "%s and %s are of different types".formatted(print(left), print(right)));
  }

  /** Zero for what is no number. */
  static double toDouble(@Nullable Object value) {
    if (value instanceof Number number) {
      return number.doubleValue();
    }
    return value instanceof String text
        ? Quantity.NUMBER.read(text).orElse(0)
        : isTrue(value) ? 1 : 0;
  }

  /** Zero for a text that is no whole number. */
  static long toLong(@Nullable Object value) {
    if (value instanceof String text) {
      return requireNonNullElse(Longs.tryParse(text.replaceFirst("\\.0+$", "")), 0L);
    }
    return value instanceof Long whole ? whole : (long) toDouble(value);
  }
}
