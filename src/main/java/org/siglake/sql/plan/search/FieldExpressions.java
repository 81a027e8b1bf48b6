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
import org.siglake.sql.plan.ColumnTypes;
import org.siglake.sql.plan.Columns;
import org.siglake.sql.plan.search.SearchOperator.Name;
import org.siglake.sql.syntax.CastType;
import org.siglake.sql.syntax.Trees;
import org.siglake.sql.syntax.ValueType;
import org.siglake.sql.syntax.function.Functions;

/** A field's value as an expression of SQL, from the first of its places that has one. */
final class FieldExpressions {
  private FieldExpressions() {}

  /** As an answer would show it. */
  static SqlNode text(List<FieldLocation> places, SqlParserPos position) {
    return first(places, place -> asText(place, position), position);
  }

  /** With the type of its column, if it has just one. Text that does not fit that is null. */
  static SqlNode typed(List<FieldLocation> places, SqlParserPos position) {
    List<FieldLocation> inColumns = places.stream().filter(place -> place.path() == null).toList();
    if (inColumns.size() != 1 || inColumns.get(0).type() == ValueType.TEXT) {
      return text(places, position);
    }
    SqlNode type = Trees.literal(typeOf(inColumns.get(0)).name(), position);
    return first(
        places,
        place ->
            place.path() == null
                ? place.value(position)
                : Functions.call("try_cast", position, place.value(position), type),
        position);
  }

  /** An array of texts, with those that are within arrays and without objects. */
  static SqlNode values(List<FieldLocation> places, SqlParserPos position) {
    SqlNode values = Functions.call("make_array", position);
    for (FieldLocation place : Lists.reverse(places)) {
      SqlNode json = place.column().reference(position);
      SqlNode elements =
          SearchOperator.call(Name.VALUES, position, json, place.pathInColumn(position));
      SqlNode hasElements =
          SqlStdOperatorTable.GREATER_THAN.createCall(
              position,
              Functions.call("cardinality", position, elements),
              SqlLiteral.createExactNumeric("0", position));
      if (place.path() == null) {
        SqlNode present = SqlStdOperatorTable.IS_NOT_NULL.createCall(position, json);
        SqlNode alone = Functions.call("make_array", position, asText(place, position));
        values = choice(provided(place, present), alone, values);
      }
      if (place.holdsArrays()) {
        SqlNode isArray =
            Functions.call("starts_with", position, json, Trees.literal("[", position));
        SqlNode found =
            place.path() == null
                ? SqlStdOperatorTable.AND.createCall(position, isArray, hasElements)
                : hasElements;
        values = choice(provided(place, found), elements, values);
      }
    }
    return values;
  }

  private static SqlNode first(
      List<FieldLocation> places, Function<FieldLocation, SqlNode> value, SqlParserPos position) {
    SqlNode[] values =
        places.stream()
            .map(
                place ->
                    place.provisos().isEmpty()
                        ? value.apply(place)
                        : choice(
                            Trees.join(SqlStdOperatorTable.AND, place.provisos()),
                            value.apply(place),
                            SqlLiteral.createNull(position)))
            .toArray(SqlNode[]::new);
    return values.length == 1 ? values[0] : Functions.call("coalesce", position, values);
  }

  private static SqlNode provided(FieldLocation place, SqlNode condition) {
    return Trees.join(
        SqlStdOperatorTable.AND,
        Stream.concat(place.provisos().stream(), Stream.of(condition)).toList());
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
          Functions.call(
              "to_char", position, value, Trees.literal("%Y-%m-%dT%H:%M:%S.%fZ", position));
      case BYTEA -> Functions.call("encode", position, value, Trees.literal("base64", position));
      default -> Trees.cast(value, CastType.TEXT);
    };
  }

  private static CastType typeOf(FieldLocation column) {
    Columns.Origin origin = column.column().origin();
    return origin == null
        ? CastType.TEXT
        : ColumnTypes.of(new Schema(origin.relation().allColumns()).findField(origin.name()));
  }
}
