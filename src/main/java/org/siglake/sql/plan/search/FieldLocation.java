package org.siglake.sql.plan.search;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;
import org.siglake.sql.plan.Columns.Column;
import org.siglake.sql.tree.SearchOperator;
import org.siglake.sql.tree.Trees;
import org.siglake.sql.tree.ValueType;
import org.siglake.tokenizer.Tokenizer;

/**
 * One place where a row may keep a field: a column, or a path within the JSON of one.
 *
 * @param path null for the column itself
 * @param tokenizer by which its text is searched
 * @param holdsArrays whether an array that was sent for the field is here, as its JSON
 * @param provisos what a row must meet for this to be the place
 * @param unlessEarlier that the places which win over this one are empty
 * @param seldom whether most tables have no row that keeps the field here
 */
record FieldLocation(
    Column column,
    @Nullable String path,
    Tokenizer tokenizer,
    boolean holdsArrays,
    List<SqlNode> provisos,
    List<SqlNode> unlessEarlier,
    boolean seldom) {

  static FieldLocation of(Column column, boolean holdsArrays) {
    return new FieldLocation(
        column, null, column.tokenizer(), holdsArrays, List.of(), List.of(), false);
  }

  static FieldLocation within(Column json, String path) {
    return new FieldLocation(json, path, Tokenizer.DEFAULT, true, List.of(), List.of(), false);
  }

  FieldLocation provided(SqlNode proviso) {
    List<SqlNode> all = Stream.concat(provisos.stream(), Stream.of(proviso)).toList();
    return new FieldLocation(column, path, tokenizer, holdsArrays, all, unlessEarlier, seldom);
  }

  FieldLocation after(SqlNode earlierIsEmpty) {
    List<SqlNode> all = Stream.concat(unlessEarlier.stream(), Stream.of(earlierIsEmpty)).toList();
    return new FieldLocation(column, path, tokenizer, holdsArrays, provisos, all, seldom);
  }

  FieldLocation searchedBy(Tokenizer other) {
    return new FieldLocation(column, path, other, holdsArrays, provisos, unlessEarlier, seldom);
  }

  FieldLocation asSeldom() {
    return new FieldLocation(column, path, tokenizer, holdsArrays, provisos, unlessEarlier, true);
  }

  ValueType type() {
    return path == null ? column.type() : ValueType.TEXT;
  }

  SqlNode value(SqlParserPos position) {
    return path == null
        ? column.reference(position)
        : Trees.call("attr_get", column.reference(position), Trees.literal(path, position));
  }

  /** The path to the field's values within the column's JSON. */
  SqlNode pathInColumn(SqlParserPos position) {
    return Trees.literal(requireNonNullElse(path, ""), position);
  }

  /** A condition that holds only on the rows for which this is the place. */
  SqlNode restrict(SqlNode condition) {
    SqlNode restricted =
        Trees.and(
            Stream.of(List.of(condition), provisos, unlessEarlier).flatMap(List::stream).toList());
    return seldom ? SearchOperator.seldom(restricted) : restricted;
  }
}
