package org.siglake.sql.duckdb;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import org.apache.calcite.sql.SqlSelect;
import org.apache.iceberg.types.Types;
import org.siglake.sql.plan.ColumnTypes;
import org.siglake.sql.plan.QueryPlan;
import org.siglake.sql.plan.ScanPlan;

/** Writes the query for the positions of the rows of one file that meet a plan's WHERE. */
final class PositionWriter {
  private PositionWriter() {}

  /** With no file, the query has no rows, but its types are checked all the same. */
  static void write(SqlBuffer sql, QueryPlan plan) {
    SqlSelect select = (SqlSelect) plan.tree();
    ScanPlan scan = plan.scans().get(0);
    List<Types.NestedField> columns = scan.view().schema().columns();
    sql.append("SELECT \"$position\" FROM (SELECT ");
    // The file's columns get names of ours first, as one of them may be called file_row_number.
    sql.commaSeparated(
        columns,
        column -> {
          String value =
              scan.files().isEmpty()
                  ? "CAST(NULL AS " + type(column) + ")"
                  : "c" + column.fieldId();
          sql.append(value + " AS " + Quoting.name(column.name()));
        });
    if (scan.files().isEmpty()) {
      sql.append(", 0 AS \"$position\" WHERE false");
    } else {
      Path file = scan.view().localPath(scan.files().get(0));
      sql.append(", stored.file_row_number AS \"$position\" FROM read_parquet(")
          .append(Quoting.string(file.toAbsolutePath().normalize().toString()))
          .append(", hive_partitioning = false, schema = MAP {");
      sql.commaSeparated(
          columns,
          column ->
              sql.append(
                  column.fieldId()
                      + ": {name: 'c"
                      + column.fieldId()
                      + "', type: '"
                      + type(column)
                      + "', default_value: NULL}"));
      sql.append("}) AS stored");
    }
    sql.append(") AS " + Quoting.name(scan.view().id().value()) + " WHERE ");
    new ExpressionWriter(
            sql,
            subquery -> {
              throw new IllegalArgumentException("A row's predicate has no subquery");
            })
        .write(requireNonNull(select.getWhere()));
  }

  private static String type(Types.NestedField column) {
    return FunctionTemplates.typeName(ColumnTypes.of(column));
  }
}
