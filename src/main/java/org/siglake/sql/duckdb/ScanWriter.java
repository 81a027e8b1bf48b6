package org.siglake.sql.duckdb;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.siglake.freshness.TableView;
import org.siglake.sql.plan.ColumnTypes;
import org.siglake.sql.plan.Relation;
import org.siglake.sql.plan.RelationScan;
import org.siglake.sql.plan.ScanPlan;

/**
 * Writes the subquery that stands for a name in FROM: the files and the buffered rows of its
 * tables.
 */
final class ScanWriter {
  /** How the rows of the files and of the buffer come together. */
  enum Union {
    STREAMED,
    /**
     * In one place first. This is slower, but lets a large GROUP BY spill, which DuckDB's cannot
     * start to do once one branch of a union below it has ended.
     */
    GATHERED
  }

  private final Function<ScanPlan, String> bufferSource;
  private final Union union;

  /**
   * Makes a writer.
   *
   * @param bufferSource gives the table function that reads a scan's buffered rows
   */
  ScanWriter(Function<ScanPlan, String> bufferSource, Union union) {
    this.bufferSource = bufferSource;
    this.union = union;
  }

  String sql(RelationScan scan) {
    Schema schema = scan.relation().schema();
    List<String> parts = new ArrayList<>();
    for (ScanPlan table : scan.tables()) {
      String select = select(schema, column -> value(table.view(), column)) + " FROM ";
      if (!table.files().isEmpty()) {
        parts.add(select + files(table));
      }
      if (table.buffer().maxRowCount() > 0) {
        String decoded = select(table.view().schema(), ScanWriter::fromBuffer);
        parts.add(select + "(" + decoded + " FROM " + bufferSource.apply(table) + ")");
      }
    }
    if (parts.isEmpty()) {
      parts.add(select(schema, ScanWriter::absent) + " WHERE false");
    }
    return union == Union.GATHERED && scan.isUnion()
        ? "(WITH gathered AS MATERIALIZED " + unionOf(parts) + " SELECT * FROM gathered)"
        : unionOf(parts);
  }

  /** In halves, since a chain of a thousand indexes would nest deeper than DuckDB allows. */
  private static String unionOf(List<String> parts) {
    int half = parts.size() / 2;
    return half == 0
        ? "(" + parts.get(0) + ")"
        : "("
            + unionOf(parts.subList(0, half))
            + " UNION ALL "
            + unionOf(parts.subList(half, parts.size()))
            + ")";
  }

  /** What one table has for a column that it may lack, or have with another type. */
  private static String value(TableView table, Types.NestedField column) {
    Types.NestedField own = table.schema().caseInsensitiveFindField(column.name());
    if (own == null) {
      return column.name().equals(Relation.INDEX_COLUMN)
          ? Quoting.string(table.id().value())
          : absent(column);
    }
    String name = Quoting.name(own.name());
    if (own.type().equals(column.type())) {
      return name;
    }
    // The text that an answer would show for the value.
    return switch (ColumnTypes.of(own)) {
      case TIMESTAMP -> "strftime(" + name + ", '%Y-%m-%dT%H:%M:%S.%fZ')";
      case BYTEA -> "to_base64(" + name + ")";
      default -> "CAST(" + name + " AS VARCHAR)";
    };
  }

  private static String absent(Types.NestedField column) {
    return "CAST(NULL AS " + type(column) + ")";
  }

  /** Reads by field id, and gives null for a column that a file lacks. */
  private static String files(ScanPlan scan) {
    String paths =
        scan.files().stream()
            .map(
                file ->
                    Quoting.string(
                        scan.view().localPath(file).toAbsolutePath().normalize().toString()))
            .collect(Collectors.joining(", "));
    String schema =
        columns(
            scan.view().schema(),
            column ->
                column.fieldId()
                    + ": {name: %s, type: '%s', default_value: NULL}"
                        .formatted(Quoting.string(column.name()), type(column)));
    return "read_parquet([%s], hive_partitioning = false, schema = MAP {%s})"
        .formatted(paths, schema);
  }

  /** Undoes the encodings of {@link BufferPass}. */
  private static String fromBuffer(Types.NestedField column) {
    String name = Quoting.name(column.name());
    return switch (ColumnTypes.of(column)) {
      case TIMESTAMP -> "make_timestamptz(" + name + ")";
      case BYTEA -> "from_base64(" + name + ")";
      default -> name;
    };
  }

  private static String select(Schema schema, Function<Types.NestedField, String> value) {
    return "SELECT "
        + columns(schema, column -> value.apply(column) + " AS " + Quoting.name(column.name()));
  }

  private static String columns(Schema schema, Function<Types.NestedField, String> each) {
    return schema.columns().stream().map(each).collect(Collectors.joining(", "));
  }

  private static String type(Types.NestedField column) {
    return FunctionTemplates.typeName(ColumnTypes.of(column));
  }
}
