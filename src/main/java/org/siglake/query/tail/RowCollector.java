package org.siglake.query.tail;

import static java.util.Objects.requireNonNull;
import static org.siglake.sql.LogQuery.SEQ;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.ResultSink;

/** Keeps the rows of a result that pass a test of their {@code _seq}, while there is room. */
final class RowCollector implements ResultSink {
  private static final long MAX_CHARS = 2 << 20;
  private static final int CHARS_PER_VALUE = 32;

  private final LongPredicate wanted;
  private final List<Map<String, @Nullable Object>> rows = new ArrayList<>();
  private List<String> names = List.of();
  private long chars;

  RowCollector(LongPredicate wanted) {
    this.wanted = wanted;
  }

  static long number(@Nullable Object value) {
    return ((Number) requireNonNull(value)).longValue();
  }

  @Override
  public void columns(List<Column> columns) {
    names = columns.stream().map(Column::name).toList();
  }

  @Override
  public void row(List<@Nullable Object> values) {
    if (chars < MAX_CHARS && wanted.test(number(values.get(names.indexOf(SEQ))))) {
      Map<String, @Nullable Object> row = new LinkedHashMap<>();
      for (int i = 0; i < names.size(); i++) {
        row.put(names.get(i), values.get(i));
        chars += CHARS_PER_VALUE + (values.get(i) instanceof String text ? text.length() : 0);
      }
      rows.add(row);
    }
  }

  List<Map<String, @Nullable Object>> rows() {
    return rows;
  }
}
