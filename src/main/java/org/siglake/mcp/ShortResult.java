package org.siglake.mcp;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.QueryOutcome;
import org.siglake.sql.ResultSink;
import org.siglake.sql.plan.Columns.Column;

/**
 * Keeps as much of a result as a model can read, and says what it has left out. Not thread-safe.
 */
final class ShortResult implements ResultSink {
  private static final int MAX_CHARS = 500_000;
  private static final int MAX_CHARS_OF_A_VALUE = 10_000;

  private final List<Map<String, @Nullable Object>> rows = new ArrayList<>();
  private List<Column> columns = List.of();
  private long chars;

  @Override
  public void columns(List<Column> given) {
    columns = given;
  }

  @Override
  public void row(List<@Nullable Object> values) {
    if (chars >= MAX_CHARS) {
      return;
    }
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    for (int i = 0; i < values.size(); i++) {
      String text = String.valueOf(values.get(i));
      chars += Math.min(text.length(), MAX_CHARS_OF_A_VALUE);
      row.put(
          columns.get(i).name(),
          text.length() <= MAX_CHARS_OF_A_VALUE
              ? values.get(i)
              : "%s... [cut from %d characters]"
                  .formatted(
                      text.substring(0, text.offsetByCodePoints(MAX_CHARS_OF_A_VALUE, -1)),
                      text.length()));
    }
    rows.add(row);
  }

  Map<String, Object> toAnswer(QueryOutcome outcome) {
    return ImmutableMap.of(
        "columns",
        Lists.transform(columns, Column::name),
        "rows",
        rows,
        "truncated",
        outcome.truncated() || rows.size() < outcome.rowCount(),
        "warnings",
        outcome.cost().warnings());
  }
}
