package org.siglake.sql.duckdb;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.datafile.HiddenColumn;
import org.siglake.datafile.write.DataFileNames;
import org.siglake.freshness.TableView;
import org.siglake.mapping.Promotion;
import org.siglake.sql.duckdb.function.Quoting;
import org.siglake.sql.plan.NamedColumns;
import org.siglake.sql.plan.scan.AttributeReading;
import org.siglake.sql.plan.scan.FieldReference;
import org.siglake.sql.plan.scan.FileRead;
import org.siglake.sql.plan.scan.MetadataCounts;
import org.siglake.sql.plan.scan.RelationScan;
import org.siglake.sql.plan.scan.ScanPlan;
import org.siglake.sql.tree.Trees;
import tools.jackson.databind.json.JsonMapper;

/**
 * Writes the subquery that stands for a name in FROM: the files and the buffered rows of its
 * tables.
 *
 * @param rowFunction gives the table function that reads a source
 * @param named tells which hidden columns its scans must give
 */
record ScanWriter(Function<RowSource, String> rowFunction, Union union, NamedColumns named) {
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
  private record Layout(List<NestedField> columns, FileRead.Shape shape, boolean byPosition) {}

  private record TableFile(TableView table, FileRead read) {
    DataFile file() {
      return read.file().orElseThrow();
    }
  }

  /** The rows that are read. */
  String sql(RelationScan scan) {
    Map<Layout, List<TableFile>> whole = new LinkedHashMap<>();
    List<String> others = new ArrayList<>();
    for (ScanPlan table : scan.tables()) {
      table
          .readsByShape()
          .forEach((shape, reads) -> addFiles(scan, table.view(), reads, whole, others));
      if (table.buffer().maxRowCount() > 0) {
        SourceColumns columns = handedOver(scan, table.view(), FileRead.Shape.PLAIN);
        others.add(
            select(scan, columns)
                + rowFunction.apply(RowSource.ofBuffer(columns.stored(), table.buffer())));
      }
    }
    List<String> parts = new ArrayList<>();
    // DuckDB keeps a file open for each branch of a union, so there must be few branches.
    whole.values().forEach(files -> parts.add(selectFiles(scan, files)));
    parts.addAll(others);
    if (parts.isEmpty()) {
      parts.add(nothing(scan));
    }
    return union == Union.GATHERED && scan.isUnion()
        ? "(WITH gathered AS MATERIALIZED " + unionOf(parts) + " SELECT * FROM gathered)"
        : unionOf(parts);
  }

  /** The rows that were counted, with the columns of {@link #sql} and then their weights. */
  String summarySql(RelationScan scan, MetadataCounts summary) {
    String key = "counted.key";
    String time = scan.relation().timeColumn().orElseThrow();
    Function<NestedField, String> columns =
        column -> {
          if (column.name().equals(time)) {
            return "make_timestamptz(counted.micros)";
          }
          return new FieldReference.Column(column.name()).equals(summary.key())
              ? "CAST(" + key + " AS " + SourceColumns.type(column) + ")"
              : SourceColumns.absent(column);
        };
    return "%s, counted.weight AS %s FROM (SELECT %s AS micros, %s AS key, %s AS weight) AS counted"
        .formatted(
            select(scan, columns, reading -> fromText(reading, key)),
            Quoting.name(MetadataCounts.WEIGHT),
            constants(summary.entries().stream().map(MetadataCounts.Entry::micros), "BIGINT"),
            constants(summary.entries().stream().map(MetadataCounts.Entry::key), "VARCHAR"),
            constants(summary.entries().stream().map(MetadataCounts.Entry::weight), "BIGINT"));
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
  String withPositions(RelationScan scan, String name) {
    ScanPlan table = scan.tables().get(0);
    if (table.reads().isEmpty()) {
      return "(SELECT *, 0 AS " + Quoting.name(name) + " FROM (" + nothing(scan) + "))";
    }
    TableFile file = new TableFile(table.view(), table.reads().get(0));
    Optional<FileRead.Part.Picked> picked = picked(file, hiddenIn(scan, file.table()));
    SourceColumns columns;
    String position;
    String source;
    if (picked.isPresent()) {
      columns =
          SourceColumns.handedOver(
              scan.relation(),
              file.table(),
              file.read().shape(),
              EnumSet.allOf(HiddenColumn.class));
      position = SourceColumns.name(HiddenColumn.SEQ.field()) + " - " + firstSeq(file);
      source = rowFunction.apply(RowSource.ofPicked(columns.stored(), List.of(picked.get())));
    } else {
      columns = opened(scan, List.of(file));
      position = "file_row_number";
      source = parquet(columns, table.reads());
    }
    return "(%s, %s AS %s FROM %s)"
        .formatted(
            select(scan, columns::value, columns::value), position, Quoting.name(name), source);
  }

  private String nothing(RelationScan scan) {
    return select(
            scan, SourceColumns::absent, reading -> fromText(reading, "CAST(NULL AS VARCHAR)"))
        + " WHERE false";
  }

  /** Takes reads of one shape. */
  private void addFiles(
      RelationScan scan,
      TableView table,
      List<FileRead> reads,
      Map<Layout, List<TableFile>> whole,
      List<String> others) {
    FileRead.Shape shape = reads.get(0).shape();
    Set<HiddenColumn> hidden = hiddenIn(scan, table);
    List<FileRead.Part.Picked> picked = new ArrayList<>();
    for (FileRead read : reads) {
      TableFile file = new TableFile(table, read);
      Optional<FileRead.Part.Picked> rows = picked(file, hidden);
      if (rows.isPresent()) {
        picked.add(rows.get());
      } else if (read.part() instanceof FileRead.Part.Range range) {
        String between = " WHERE file_row_number >= %s AND file_row_number < %s";
        others.add(selectFiles(scan, List.of(file)) + between.formatted(range.from(), range.to()));
      } else {
        Layout layout = new Layout(table.schema().columns(), shape, isByPosition(file, hidden));
        whole.computeIfAbsent(layout, unused -> new ArrayList<>()).add(file);
      }
    }
    if (!picked.isEmpty()) {
      SourceColumns columns = handedOver(scan, table, shape);
      others.add(
          select(scan, columns) + rowFunction.apply(RowSource.ofPicked(columns.stored(), picked)));
    }
  }

  /** The rows that Siglake fetches itself, as it must to detect the levels that a file lacks. */
  private static Optional<FileRead.Part.Picked> picked(TableFile file, Set<HiddenColumn> hidden) {
    FileRead read = file.read();
    if (read.part() instanceof FileRead.Part.Picked rows) {
      return Optional.of(rows);
    }
    return hidden.contains(HiddenColumn.LEVEL) && !DataFileNames.hasHiddenColumns(file.file())
        ? read.source().index().map(index -> new FileRead.Part.Picked(index, read.positions()))
        : Optional.empty();
  }

  private static boolean isByPosition(TableFile file, Set<HiddenColumn> hidden) {
    return hidden.contains(HiddenColumn.SEQ) && !DataFileNames.hasHiddenColumns(file.file());
  }

  private String selectFiles(RelationScan scan, List<TableFile> files) {
    SourceColumns columns = opened(scan, files);
    return select(scan, columns) + parquet(columns, files.stream().map(TableFile::read).toList());
  }

  /** For files of one layout that DuckDB reads itself. */
  private SourceColumns opened(RelationScan scan, List<TableFile> files) {
    TableFile first = files.get(0);
    Set<HiddenColumn> hidden = hiddenIn(scan, first.table());
    return new SourceColumns(
        scan.relation(),
        first.table(),
        first.read().shape(),
        hidden,
        byFile(files, file -> Quoting.string(file.table().id().value())),
        isByPosition(first, hidden) ? byFile(files, file -> Long.toString(firstSeq(file))) : null,
        false);
  }

  private SourceColumns handedOver(RelationScan scan, TableView table, FileRead.Shape shape) {
    return SourceColumns.handedOver(scan.relation(), table, shape, hiddenIn(scan, table));
  }

  private Set<HiddenColumn> hiddenIn(RelationScan scan, TableView table) {
    return named.hiddenIn(scan.relation(), table);
  }

  private static long firstSeq(TableFile file) {
    return file.table().storage().firstSeq(file.table().table(), file.file());
  }

  /** The SQL for a constant that depends on which of some files a row is from. */
  private static String byFile(List<TableFile> files, Function<TableFile, String> constant) {
    List<String> values = files.stream().map(constant).toList();
    return Set.copyOf(values).size() == 1
        ? values.get(0)
        : "[" + String.join(", ", values) + "][CAST(file_index AS BIGINT) + 1]";
  }

  /** A chain of a thousand indexes would nest deeper than DuckDB allows. */
  private static String unionOf(List<String> parts) {
    return Trees.balanced(
        Lists.transform(parts, "(%s)"::formatted), "(%s UNION ALL %s)"::formatted);
  }

  /** Reads by field id, and gives null for a column that a file lacks. */
  private static String parquet(SourceColumns columns, List<FileRead> reads) {
    StringJoiner paths = new StringJoiner(", ");
    for (FileRead read : reads) {
      Path path = columns.table().localPath(read.file().orElseThrow());
      paths.add(Quoting.string(path.toAbsolutePath().normalize().toString()));
    }
    StringJoiner schema = new StringJoiner(", ");
    for (NestedField column : columns.stored()) {
      schema.add(
          "%s: {name: '%s', type: '%s', default_value: NULL}"
              .formatted(column.fieldId(), SourceColumns.name(column), SourceColumns.type(column)));
    }
    return "read_parquet([%s], hive_partitioning = false, schema = MAP {%s}) AS stored"
        .formatted(paths, schema);
  }

  private static String fromText(AttributeReading reading, String text) {
    return SourceColumns.value(reading.form(), Promotion.Type.STRING, text, text);
  }

  private String select(RelationScan scan, SourceColumns columns) {
    return select(scan, columns::value, columns::value) + " FROM ";
  }

  private String select(
      RelationScan scan,
      Function<NestedField, String> column,
      Function<AttributeReading, String> reading) {
    StringJoiner select = new StringJoiner(", ", "SELECT ", "");
    named
        .of(scan.relation())
        .forEach(next -> select.add(column.apply(next) + " AS " + Quoting.name(next.name())));
    scan.readings()
        .forEach(next -> select.add(reading.apply(next) + " AS " + Quoting.name(next.name())));
    return select.toString();
  }
}
