package org.siglake.sql.fields;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.datafile.HiddenColumn;
import org.siglake.freshness.TableView;
import org.siglake.json.PathType;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.FieldType;

/**
 * A column as a field.
 *
 * @param stored as files and batches have it
 * @param filler what it holds in the rows that were sent without a value
 */
record ColumnField(
    String name,
    NestedField stored,
    FieldType type,
    List<String> aliases,
    Optional<String> filler) {

  /** The declared ones and the level. A promoted column only repeats its attribute. */
  static List<ColumnField> of(TableView table) {
    DocMapping mapping = table.mapping();
    Map<String, List<String>> aliases =
        mapping.aliases().stream()
            .collect(Collectors.groupingBy(key -> mapping.columnOf(key).orElseThrow()));
    List<ColumnField> columns = new ArrayList<>();
    for (FieldMapping field : mapping.fieldMappings()) {
      String name = field.name();
      columns.add(
          new ColumnField(
              name,
              table.schema().findField(name),
              field.type(),
              aliases.getOrDefault(name, List.of()),
              mapping.filler(name)));
    }
    HiddenColumn level = HiddenColumn.LEVEL;
    if (table.schema().caseInsensitiveFindField(level.sqlName()) == null) {
      columns.add(
          new ColumnField(
              level.sqlName(),
              level.field().asRequired(),
              FieldType.TEXT,
              List.of(),
              Optional.empty()));
    }
    return columns;
  }

  /** The names that all its rows count for. Those of a column of JSON are among its paths. */
  List<String> names() {
    return type == FieldType.JSON
        ? aliases
        : Stream.concat(Stream.of(name), aliases.stream()).toList();
  }

  PathType pathType() {
    return switch (type) {
      case TEXT -> PathType.TEXT;
      case LONG -> PathType.LONG;
      case DOUBLE -> PathType.DOUBLE;
      case BOOL -> PathType.BOOL;
      case DATETIME -> PathType.DATETIME;
      case BYTES -> PathType.BYTES;
      case JSON -> PathType.OBJECT;
    };
  }
}
