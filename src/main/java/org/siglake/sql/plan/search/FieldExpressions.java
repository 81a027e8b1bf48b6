package org.siglake.sql.plan.search;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.iceberg.Schema;
import org.siglake.sql.plan.Columns;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.SearchOperator;
import org.siglake.sql.tree.SearchOperator.Name;
import org.siglake.sql.tree.Trees;
import org.siglake.sql.tree.ValueType;

/** A field's value as an expression of SQL, from the first of its places that has one. */
final class FieldExpressions {
  private FieldExpressions() {}

  /** As an answer would show it. */
  static SqlNode text(List<FieldLocation> places, SqlParserPos position) {
    return first(places, place -> asText(place, position));
  }

  /** With the type of its column, if it has just one. Text that does not fit that is null. */
  static SqlNode typed(List<FieldLocation> places, SqlParserPos position) {
    List<FieldLocation> inColumns = places.stream().filter(place -> place.path() == null).toList();
    if (inColumns.size() != 1 || inColumns.get(0).type() == ValueType.TEXT) {
      return text(places, position);
    }
    CastType type = typeOf(inColumns.get(0));
    return first(
        places,
        place ->
            place.path() == null
                ? place.value(position)
                : Trees.tryCast(place.value(position), type));
  }

  /** An array of texts, with those that are within arrays and without objects. */
  static SqlNode values(List<FieldLocation> places, SqlParserPos position) {
    SqlNode values = Functions.call("make_array", position);
    for (FieldLocation place : Lists.reverse(places)) {
      SqlNode json = place.column().reference(position);
      SqlNode elements =
          SearchOperator.call(Name.VALUES, position, json, place.pathInColumn(position));
      SqlNode count = Trees.call("cardinality", elements);
      SqlNode hasElements =
          Trees.call(SqlStdOperatorTable.GREATER_THAN, count, Trees.number(0, position));
      if (place.path() == null) {
        SqlNode present = Trees.call(SqlStdOperatorTable.IS_NOT_NULL, json);
        SqlNode alone = Trees.call("make_array", asText(place, position));
        values = choice(provided(place, present), alone, values);
      }
      if (place.holdsArrays()) {
        SqlNode isArray = Trees.call("starts_with", json, Trees.literal("[", position));
        SqlNode found = place.path() == null ? Trees.and(isArray, hasElements) : hasElements;
        values = choice(provided(place, found), elements, values);
      }
    }
    return values;
  }

  private static SqlNode first(List<FieldLocation> places, Function<FieldLocation, SqlNode> value) {
    SqlNode[] values =
        places.stream().map(place -> ifProvided(place, value.apply(place))).toArray(SqlNode[]::new);
    return values.length == 1
        ? values[0]
        : Functions.call("coalesce", values[0].getParserPosition(), values);
  }

  private static SqlNode ifProvided(FieldLocation place, SqlNode value) {
    return place.provisos().isEmpty()
        ? value
        : choice(
            Trees.and(place.provisos()), value, SqlLiteral.createNull(value.getParserPosition()));
  }

  private static SqlNode provided(FieldLocation place, SqlNode condition) {
    return Trees.and(Stream.concat(place.provisos().stream(), Stream.of(condition)).toList());
  }

  private static SqlNode choice(SqlNode when, SqlNode then, SqlNode otherwise) {
    return new SqlCase(
        then.getParserPosition(), null, SqlNodeList.of(when), SqlNodeList.of(then), otherwise);
  }

  private static SqlNode asText(FieldLocation place, SqlParserPos position) {
    SqlNode value = place.value(position);
    if (place.type() == ValueType.TEXT) {
      return value;
    }
    return switch (typeOf(place)) {
      case TIMESTAMP ->
          Trees.call("to_char", value, Trees.literal("%Y-%m-%dT%H:%M:%S.%fZ", position));
      case BYTEA -> Trees.call("encode", value, Trees.literal("base64", position));
      default -> Trees.cast(value, CastType.TEXT);
    };
  }

  private static CastType typeOf(FieldLocation column) {
    Columns.Origin origin = column.column().origin();
    return origin == null
        ? CastType.TEXT
        : CastType.of(new Schema(origin.relation().allColumns()).findField(origin.name()));
  }
}
