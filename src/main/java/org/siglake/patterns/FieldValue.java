package org.siglake.patterns;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.FieldType;
import org.siglake.sql.LogTable;
import org.siglake.sql.tree.SelectBuilder;
import org.siglake.sql.tree.Trees;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A value that a row has, under the name of its column or its attribute. */
record FieldValue(String field, String value) {
  private static final int MAX_CHARS = 200;
  private static final int MAX_PER_ROW = 200;

  /** A level tells that something is wrong, but not what. */
  private static final Pattern LEVEL =
      Pattern.compile("(?i)(?:^|[._])(?:level|severity)(?:_?(?:text|number|name|value))?$");

  /** The columns that may tell rows apart, which the time and the line itself always do. */
  static List<String> columnsOf(LogTable table) {
    Stream<String> declared =
        table.mapping().fieldMappings().stream()
            .filter(
                field ->
                    Set.of(FieldType.TEXT, FieldType.LONG, FieldType.BOOL).contains(field.type()))
            .map(FieldMapping::name)
            .filter(
                name -> !name.equals(table.lineColumn()) && !name.equals(DocMapping.TIMESTAMP_NS));
    return Stream.concat(declared, Stream.of(DocMapping.ATTRIBUTES)).distinct().toList();
  }

  /** Without levels, long values, and those in arrays. */
  static List<FieldValue> of(RowSample.Row row) {
    List<FieldValue> values = new ArrayList<>();
    row.columns()
        .forEach(
            (column, value) -> {
              if (value != null && column.equals(DocMapping.ATTRIBUTES)) {
                addLeaves(column, JsonMapper.shared().readTree(value.toString()), values);
              } else if (value != null) {
                add(column, value.toString(), values);
              }
            });
    return values;
  }

  private static void addLeaves(String path, JsonNode node, List<FieldValue> values) {
    if (node.isObject()) {
      node.forEachEntry((key, inner) -> addLeaves(path + "." + key, inner, values));
    } else if (node.isString() || node.isIntegralNumber() || node.isBoolean()) {
      add(path, node.asString(), values);
    }
  }

  private static void add(String field, String value, List<FieldValue> values) {
    if (values.size() < MAX_PER_ROW
        && !LEVEL.matcher(field).find()
        && field.length() <= MAX_CHARS
        && value.length() <= MAX_CHARS) {
      values.add(new FieldValue(field, value));
    }
  }

  /** That a row has it. */
  SqlNode condition() {
    String prefix = DocMapping.ATTRIBUTES + ".";
    SqlNode stored =
        field.startsWith(prefix)
            ? Trees.call(
                "attr_get",
                SelectBuilder.name(DocMapping.ATTRIBUTES),
                SelectBuilder.text(field.substring(prefix.length())))
            : Trees.call("field", SelectBuilder.text(field));
    return Trees.call(SqlStdOperatorTable.EQUALS, stored, SelectBuilder.text(value));
  }
}
