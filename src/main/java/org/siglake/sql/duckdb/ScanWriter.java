package org.siglake.sql.duckdb;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Types;
import org.siglake.sql.plan.ColumnTypes;
import org.siglake.sql.plan.ScanPlan;

/** Writes the subquery that stands for a table: its files, then its buffered rows. */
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

  static boolean isUnion(ScanPlan scan) {
    return !scan.files().isEmpty() && scan.buffer().maxRowCount() > 0;
  }

  String sql(ScanPlan scan) {
    List<String> parts = new ArrayList<>();
    if (!scan.files().isEmpty()) {
      parts.add(files(scan));
    }
    if (scan.buffer().maxRowCount() > 0) {
      parts.add(select(scan, ScanWriter::fromBuffer) + " FROM " + bufferSource.apply(scan));
    }
    if (parts.isEmpty()) {
      parts.add(select(scan, column -> "CAST(NULL AS " + type(column) + ")") + " WHERE false");
    }
    String rows = "(" + String.join(" UNION ALL ", parts) + ")";
    return union == Union.GATHERED && isUnion(scan)
        ? "(WITH gathered AS MATERIALIZED " + rows + " SELECT * FROM gathered)"
        : rows;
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
            scan,
            column ->
                column.fieldId()
                    + ": {name: %s, type: '%s', default_value: NULL}"
                        .formatted(Quoting.string(column.name()), type(column)));
    return "SELECT * FROM read_parquet([%s], hive_partitioning = false, schema = MAP {%s})"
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

  private static String select(ScanPlan scan, Function<Types.NestedField, String> value) {
    return "SELECT "
        + columns(scan, column -> value.apply(column) + " AS " + Quoting.name(column.name()));
  }

  private static String columns(ScanPlan scan, Function<Types.NestedField, String> each) {
    return scan.view().schema().columns().stream().map(each).collect(Collectors.joining(", "));
  }

  private static String type(Types.NestedField column) {
    return FunctionTemplates.typeName(ColumnTypes.of(column));
  }
}
