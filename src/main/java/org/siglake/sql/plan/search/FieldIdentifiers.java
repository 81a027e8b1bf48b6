package org.siglake.sql.plan.search;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.sql.plan.Columns;
import org.siglake.sql.plan.Columns.Column;
import org.siglake.sql.plan.Validator;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.ValueType;

/**
 * Reads the names of one SELECT that are no column's as fields, so that {@code message} and {@code
 * kubernetes.pod_name} need no {@code attr_get}.
 */
public final class FieldIdentifiers {
  private final Validator validator;
  private final SqlSelect select;
  private final StatementFields statement;
  private final Columns columns;

  public FieldIdentifiers(Validator validator, SqlSelect select, StatementFields statement) {
    this.validator = validator;
    this.select = select;
    this.statement = statement;
    this.columns = new Columns(validator, select);
  }

  /** What a name stands for, unless it is a column of this SELECT or of one around it. */
  public Optional<SqlNode> meaning(SqlIdentifier name) {
    if (name.isStar()
        || isColumn(name)
        || (name.isSimple() && Validator.isQuotedValue(select, name.getSimple()))) {
      return Optional.empty();
    }
    List<Column> ofTable =
        columns.all().stream()
            .filter(column -> column.table().equalsIgnoreCase(name.names.get(0)))
            .toList();
    String whole = String.join(".", name.names);
    if (name.isSimple() || ofTable.isEmpty()) {
      return field(name, whole, columns.all());
    }
    // In a table called kubernetes, the table's name may be a part of the field's.
    String rest = String.join(".", name.names.subList(1, name.names.size()));
    return isKnown(whole, ofTable) ? field(name, whole, ofTable) : field(name, rest, ofTable);
  }

  /**
   * A dotted name is an attribute in any table, unless it looks like a column with the wrong table
   * before it. A plain one must be known, or each slip of the finger would be a column of nulls.
   */
  private Optional<SqlNode> field(SqlIdentifier name, String key, List<Column> among) {
    List<Column> attributes = attributes(among);
    boolean dotted = key.contains(".") && columns.named(name.names.reverse().get(0)).isEmpty();
    if (attributes.isEmpty() || !(dotted || isKnown(key, among))) {
      return Optional.empty();
    }
    if (attributes.size() > 1) {
      throw SqlErrors.at(name, "Field \"%s\" is ambiguous. Put its table's name before it.", key);
    }
    SqlParserPos position = name.getParserPosition();
    List<FieldLocation> places =
        new FieldResolver(columns, statement, position).ofKey(key, attributes.get(0));
    // The binder adds the other places of a text, as it does for any attr_get.
    return Optional.of(
        places.stream().allMatch(place -> place.type() == ValueType.TEXT)
            ? FieldLocation.within(attributes.get(0), key).value(position)
            : FieldExpressions.typed(places, position));
  }

  private boolean isKnown(String key, List<Column> among) {
    return attributes(among).stream()
        .anyMatch(
            column ->
                column.hasTableWithColumnFor(key)
                    || statement.has(requireNonNull(column.origin()).relation(), key));
  }

  private static List<Column> attributes(List<Column> among) {
    return among.stream().filter(Column::isStoredAttributes).toList();
  }

  private boolean isColumn(SqlIdentifier name) {
    if (name.isSimple() && !columns.named(name.getSimple()).isEmpty()) {
      return true;
    }
    try {
      return validator.scopeOf(select).fullyQualify(name).suffix().size() == 1;
    } catch (CalciteContextException unknown) {
      return false;
    }
  }
}
