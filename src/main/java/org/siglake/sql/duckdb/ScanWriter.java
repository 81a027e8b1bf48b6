package org.siglake.sql.duckdb;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.freshness.TableView;
import org.siglake.mapping.Promotion;
import org.siglake.sql.plan.AttributeReading;
import org.siglake.sql.plan.FileRead;
import org.siglake.sql.plan.RelationScan;
import org.siglake.sql.plan.ScanPlan;
import org.siglake.sql.plan.Subject;
import org.siglake.sql.plan.Summary;
import tools.jackson.databind.json.JsonMapper;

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

  /** Whole files with one of these are read as one, even if their indexes differ. */
  private record Layout(List<NestedField> columns, FileRead.Shape shape) {}

  private record TableFile(TableView table, FileRead read) {}

  private final Function<RowSource, String> rowFunction;
  private final Union union;

  /**
   * Makes a writer.
   *
   * @param rowFunction gives the table function that reads a source
   */
  ScanWriter(Function<RowSource, String> rowFunction, Union union) {
    this.rowFunction = rowFunction;
    this.union = union;
  }

  /** The rows that are read. */
  String sql(RelationScan scan) {
    List<String> parts = new ArrayList<>(wholeFiles(scan));
    for (ScanPlan table : scan.tables()) {
      table
          .readsByShape()
          .forEach((shape, reads) -> addPartsOfFiles(scan, table.view(), shape, reads, parts));
      if (table.buffer().maxRowCount() > 0) {
        SourceColumns columns = new SourceColumns(table.view(), FileRead.Shape.PLAIN).handedOver();
        parts.add(
            select(scan, columns)
                + rowFunction.apply(RowSource.ofBuffer(columns.stored(), table.buffer())));
      }
    }
    if (parts.isEmpty()) {
      parts.add(nothing(scan));
    }
    return union == Union.GATHERED && scan.isUnion()
        ? "(WITH gathered AS MATERIALIZED " + unionOf(parts) + " SELECT * FROM gathered)"
        : unionOf(parts);
  }

  /** The rows that were counted, with the columns of {@link #sql} and then their weights. */
  static String summarySql(RelationScan scan, Summary summary) {
    String key = "counted.key";
    String time = scan.relation().timeColumn().orElseThrow();
    Function<NestedField, String> columns =
        column -> {
          if (column.name().equals(time)) {
            return "make_timestamptz(counted.micros)";
          }
          return new Subject.Column(column.name()).equals(summary.key())
              ? "CAST(" + key + " AS " + SourceColumns.type(column) + ")"
              : SourceColumns.absent(column);
        };
    return "%s, counted.weight AS %s FROM (SELECT %s AS micros, %s AS key, %s AS weight) AS counted"
        .formatted(
            select(scan, columns, reading -> fromText(reading, key)),
            Quoting.name(Summary.WEIGHT),
            constants(summary.entries().stream().map(Summary.Entry::micros), "BIGINT"),
            constants(summary.entries().stream().map(Summary.Entry::key), "VARCHAR"),
            constants(summary.entries().stream().map(Summary.Entry::weight), "BIGINT"));
  }

  /**
   * As one string, which DuckDB reads several times as fast as a list of values or a call into
   * Java.
   */
  private static String constants(Stream<?> values, String type) {
    String json = JsonMapper.shared().writeValueAsString(values.toArray());
    return "unnest(from_json(%s, '[\"%s\"]'))".formatted(Quoting.string(json), type);
  }

  /**
   * The rows of a scan of one file at most, and after their columns one more with their positions.
   */
  static String withPositions(RelationScan scan, String name) {
    ScanPlan table = scan.tables().get(0);
    if (table.reads().isEmpty()) {
      return "(SELECT *, 0 AS " + Quoting.name(name) + " FROM (" + nothing(scan) + "))";
    }
    SourceColumns columns = new SourceColumns(table.view(), table.reads().get(0).shape());
    return "(%s, file_row_number AS %s FROM %s)"
        .formatted(
            select(scan, columns::value, columns::value),
            Quoting.name(name),
            parquet(columns, table.reads()));
  }

  private static String nothing(RelationScan scan) {
    return select(
            scan, SourceColumns::absent, reading -> fromText(reading, "CAST(NULL AS VARCHAR)"))
        + " WHERE false";
  }

  /** DuckDB keeps a file open for each branch of a union, so there must be few branches. */
  private static List<String> wholeFiles(RelationScan scan) {
    Map<Layout, List<TableFile>> layouts = new LinkedHashMap<>();
    for (ScanPlan table : scan.tables()) {
      for (FileRead read : table.reads()) {
        if (read.part() instanceof FileRead.Part.Whole) {
          layouts
              .computeIfAbsent(
                  new Layout(table.view().schema().columns(), read.shape()),
                  layout -> new ArrayList<>())
              .add(new TableFile(table.view(), read));
        }
      }
    }
    return layouts.values().stream().map(files -> wholeFiles(scan, files)).toList();
  }

  private static String wholeFiles(RelationScan scan, List<TableFile> files) {
    List<String> ids =
        files.stream().map(file -> Quoting.string(file.table().id().value())).toList();
    String indexId =
        Set.copyOf(ids).size() == 1
            ? ids.get(0)
            : "[" + String.join(", ", ids) + "][CAST(file_index AS BIGINT) + 1]";
    SourceColumns columns =
        new SourceColumns(files.get(0).table(), files.get(0).read().shape(), indexId);
    return select(scan, columns) + parquet(columns, files.stream().map(TableFile::read).toList());
  }

  private void addPartsOfFiles(
      RelationScan scan,
      TableView table,
      FileRead.Shape shape,
      List<FileRead> reads,
      List<String> parts) {
    SourceColumns columns = new SourceColumns(table, shape);

    List<FileRead.Part.Picked> picked = new ArrayList<>();
    for (FileRead read : reads) {
      if (read.part() instanceof FileRead.Part.Range range) {
        parts.add(
            select(scan, columns)
                + parquet(columns, List.of(read))
                + " WHERE file_row_number >= "
                + range.from()
                + " AND file_row_number < "
                + range.to());
      } else if (read.part() instanceof FileRead.Part.Picked rows) {
        picked.add(rows);
      }
    }

    if (!picked.isEmpty()) {
      parts.add(
          select(scan, columns.handedOver())
              + rowFunction.apply(RowSource.ofPicked(columns.stored(), picked)));
    }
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

  /** Reads by field id, and gives null for a column that a file lacks. */
  private static String parquet(SourceColumns columns, List<FileRead> reads) {
    String paths =
        reads.stream()
            .map(
                read ->
                    columns
                        .table()
                        .localPath(read.file().orElseThrow())
                        .toAbsolutePath()
                        .normalize()
                        .toString())
            .map(Quoting::string)
            .collect(Collectors.joining(", "));
    String schema =
        columns.stored().stream()
            .map(
                column ->
                    column.fieldId()
                        + ": {name: '"
                        + SourceColumns.name(column)
                        + "', type: '"
                        + SourceColumns.type(column)
                        + "', default_value: NULL}")
            .collect(Collectors.joining(", "));
    return "read_parquet(["
        + paths
        + "], hive_partitioning = false, schema = MAP {"
        + schema
        + "}) AS stored";
  }

  private static String fromText(AttributeReading reading, String text) {
    return SourceColumns.value(reading.form(), Promotion.Type.STRING, text, text);
  }

  private static String select(RelationScan scan, SourceColumns columns) {
    return select(scan, columns::value, columns::value) + " FROM ";
  }

  private static String select(
      RelationScan scan,
      Function<NestedField, String> column,
      Function<AttributeReading, String> reading) {
    StringJoiner select = new StringJoiner(", ", "SELECT ", "");
    scan.relation()
        .schema()
        .columns()
        .forEach(next -> select.add(column.apply(next) + " AS " + Quoting.name(next.name())));
    scan.readings()
        .forEach(next -> select.add(reading.apply(next) + " AS " + Quoting.name(next.name())));
    return select.toString();
  }
}
