package org.siglake.sql;

import static org.apache.calcite.sql.parser.SqlParserPos.ZERO;
import static org.siglake.sql.tree.SelectBuilder.name;
import static org.siglake.sql.tree.SelectBuilder.text;
import static org.siglake.sql.tree.Trees.call;

import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.EventTime;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.sender.LevelDetector;
import org.siglake.model.Instants;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.SelectBuilder;
import org.siglake.sql.tree.Trees;

/** Any table as lines with times, for a {@link Query.Compiled}. Each call makes new nodes. */
public record LogTable(TableOutline outline) {
  private static final long MICRO = TimeUnit.MICROSECONDS.toNanos(1);

  public String id() {
    return outline.id().value();
  }

  public DocMapping mapping() {
    return outline.mapping();
  }

  /** Whether its rows are the spans of traces, and so no log. */
  public boolean holdsSpans() {
    return hasNanos()
        && Stream.of(
                "trace_id",
                "span_id",
                "parent_span_id",
                "service",
                "name",
                "kind",
                "status_code",
                "duration_nanos")
            .allMatch(column -> mapping().field(column).isPresent());
  }

  /** A SELECT of the rows in a period, with no column yet. */
  public SelectBuilder rows(Period period) {
    if (!hasNanos()) {
      return rowsOfMicros(LongMath.divide(period.from(), MICRO, RoundingMode.CEILING), period);
    }
    SelectBuilder select = rowsAround(period);
    if (period.from() % MICRO != 0) {
      select.where(
          call(
              SqlStdOperatorTable.GREATER_THAN_OR_EQUAL,
              nanos(),
              Trees.number(period.from(), ZERO)));
    }
    if (period.to() % MICRO != 0) {
      select.where(call(SqlStdOperatorTable.LESS_THAN, nanos(), Trees.number(period.to(), ZERO)));
    }
    return select;
  }

  /** As {@link #rows}, with all of the first and the last microsecond. Metadata can count these. */
  public SelectBuilder rowsAround(Period period) {
    return rowsOfMicros(EventTime.toMicros(period.from()), period);
  }

  private SelectBuilder rowsOfMicros(long first, Period period) {
    long end = EventTime.toMicros(period.to() - 1) + 1;
    return new SelectBuilder(name(id()))
        .where(call(SqlStdOperatorTable.GREATER_THAN_OR_EQUAL, time(), instant(first)))
        .where(call(SqlStdOperatorTable.LESS_THAN, time(), instant(end)));
  }

  /** Keeps the rows that a search finds, which are all for a blank one. */
  public static SelectBuilder matching(SelectBuilder rows, String search) {
    return search.isBlank() ? rows : rows.where(call("search", text(search)));
  }

  public SelectBuilder inOrder(SelectBuilder select, boolean oldestFirst) {
    for (String column : mapping().sortColumns()) {
      SqlNode key = new SqlIdentifier(List.of(id(), column), ZERO);
      select = oldestFirst ? select.ascending(key) : select.descending(key);
    }
    return select;
  }

  /** The time of a row, in nanoseconds since 1970. */
  public SqlNode nanos() {
    return hasNanos()
        ? name(DocMapping.TIMESTAMP_NS)
        : call(SqlStdOperatorTable.MULTIPLY, call("epoch_us", time()), Trees.number(MICRO, ZERO));
  }

  public boolean hasNanos() {
    return mapping().sortColumns().contains(DocMapping.TIMESTAMP_NS);
  }

  /**
   * Puts the rows in buckets that include their end and not their start. The nanosecond after the
   * time that it gives lies in the bucket.
   */
  public SqlNode bucket(long originMicros, long widthMicros) {
    SqlNode width = Trees.cast(text(widthMicros + " microseconds"), CastType.INTERVAL);
    return hasNanos()
        ? call(Functions.CLOSED_BIN, width, time(), instant(originMicros), nanos())
        : call("date_bin", width, time(), instant(originMicros + 1));
  }

  /** The column with a row's text, or else the attributes. It may be null. */
  public String lineColumn() {
    return LevelDetector.textField(mapping()).map(FieldMapping::name).orElse(DocMapping.ATTRIBUTES);
  }

  public SqlNode line() {
    return name(lineColumn());
  }

  private SqlNode time() {
    return name(mapping().timestampField());
  }

  private static SqlNode instant(long micros) {
    return SelectBuilder.time(Instants.ofMicros(micros));
  }
}
