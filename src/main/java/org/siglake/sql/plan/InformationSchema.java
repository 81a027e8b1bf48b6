package org.siglake.sql.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.iceberg.types.Types.NestedField;
import org.siglake.sql.syntax.FromClause;
import org.siglake.sql.syntax.SetFunctions;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The views {@code tables} and {@code columns}, as subqueries that list one tenant's. */
final class InformationSchema {
  private static final String CATALOG = "siglake";

  private final TenantTables tables;
  private final SqlParserPos position;

  /** Each column's values as one JSON array, which plans far more quickly than rows of VALUES. */
  private final ObjectNode columns = JsonMapper.shared().createObjectNode();

  private InformationSchema(TenantTables tables, SqlParserPos position) {
    this.tables = tables;
    this.position = position;
  }

  /** Replaces each mention of a view in a query that is not validated yet. */
  static void expand(SqlNode node, TenantTables tables) {
    Trees.children(node).forEach(child -> expand(child, tables));
    if (node instanceof SqlSelect select && select.getFrom() != null) {
      expandFrom(select.getFrom(), tables);
    }
  }

  private static void expandFrom(SqlNode from, TenantTables tables) {
    if (from instanceof SqlJoin join) {
      expandFrom(join.getLeft(), tables);
      expandFrom(join.getRight(), tables);
    } else if (from instanceof SqlCall alias && alias.getKind() == SqlKind.AS) {
      if (alias.operand(0) instanceof SqlIdentifier name && !name.isSimple()) {
        alias.setOperand(0, new InformationSchema(tables, name.getParserPosition()).view(name));
      } else {
        expandFrom(alias.operand(0), tables);
      }
    }
  }

  private SqlNode view(SqlIdentifier name) {
    switch (name.names.get(1).toLowerCase(Locale.ROOT)) {
      case "tables" -> {
        Stream.of("table_name", "table_type").forEach(columns::putArray);
        tables.names().forEach(this::addTable);
      }
      case "columns" -> {
        Stream.of(
                "table_name",
                "column_name",
                "ordinal_position",
                "column_default",
                "is_nullable",
                "data_type")
            .forEach(columns::putArray);
        tables.names().forEach(this::addColumns);
      }
      default ->
          throw SqlErrors.at(
              name,
              "Unknown view \"%s\". information_schema has tables and columns.",
              name.names.get(1));
    }
    List<SqlNode> items = new ArrayList<>();
    items.add(Trees.as(text(CATALOG), "table_catalog"));
    items.add(Trees.as(text(FromClause.SCHEMA), "table_schema"));
    columns.forEachEntry((column, values) -> items.add(Trees.as(rowsOf(values), column)));
    return Trees.select(items, null, position);
  }

  private void addTable(String table) {
    columns.withArrayProperty("table_name").add(table);
    columns.withArrayProperty("table_type").add("BASE TABLE");
  }

  private void addColumns(String table) {
    // A table may have been deleted since it was listed.
    List<NestedField> fields =
        tables.open(table).map(relation -> relation.schema().columns()).orElse(List.of());
    for (int i = 0; i < fields.size(); i++) {
      NestedField field = fields.get(i);
      columns.withArrayProperty("table_name").add(table);
      columns.withArrayProperty("column_name").add(field.name());
      columns.withArrayProperty("ordinal_position").add(i + 1);
      columns.withArrayProperty("column_default").addNull();
      columns.withArrayProperty("is_nullable").add(field.isOptional() ? "YES" : "NO");
      columns
          .withArrayProperty("data_type")
          .add(CastType.of(field).name().toLowerCase(Locale.ROOT));
    }
  }

  private SqlNode rowsOf(JsonNode values) {
    SqlNode array = Trees.literal(values.toString(), position);
    SqlNode rows =
        SetFunctions.rowsOf(Functions.call(Functions.JSON_ELEMENTS, position, array), position);
    return values.path(0).isNumber() ? Trees.cast(rows, CastType.BIGINT) : rows;
  }

  private SqlNode text(String value) {
    return Trees.cast(Trees.literal(value, position), CastType.TEXT);
  }
}
