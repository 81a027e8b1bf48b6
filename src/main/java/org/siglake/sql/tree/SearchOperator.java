package org.siglake.sql.tree;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The functions that only the planner calls, to say what a search means. */
public final class SearchOperator extends SqlFunction {
  /** Which one it is. */
  public enum Name {
    /** Of JSON and a path: the array of the {@link FieldValues} there. */
    VALUES,
    /** Of JSON, a path and a condition: whether one of the values in arrays there meets it. */
    ANY_ELEMENT,
    /** Within that condition, the value at hand. */
    ELEMENT,
    /** Of a text and a network: whether an address in the first lies within the second. */
    IN_NETWORK,
    /**
     * A condition that few tables have a row for. It stands only where null counts as false, and is
     * worth proving false, as the engine then need not read its columns.
     */
    SELDOM
  }

  private static final Map<Name, SearchOperator> OPERATORS =
      Maps.toMap(List.of(Name.values()), SearchOperator::new);

  private final Name name;

  private SearchOperator(Name name) {
    super(name.name(), SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM);
    this.name = name;
  }

  public Name name() {
    return name;
  }

  public ValueType type() {
    return switch (name) {
      case VALUES -> ValueType.UNKNOWN;
      case ELEMENT -> ValueType.TEXT;
      case ANY_ELEMENT, IN_NETWORK, SELDOM -> ValueType.BOOLEAN;
    };
  }

  public static boolean is(SqlNode node, Name name) {
    return node instanceof SqlCall call
        && call.getOperator() instanceof SearchOperator operator
        && operator.name == name;
  }

  /** Whether a node tests the elements of a column that is itself an array. */
  public static boolean isOnArrayColumn(SqlNode node) {
    return is(node, Name.ANY_ELEMENT) && Trees.stringArgument((SqlCall) node, 1).isEmpty();
  }

  public static SqlNode seldom(SqlNode condition) {
    return call(Name.SELDOM, condition.getParserPosition(), condition);
  }

  public static SqlNode call(Name name, SqlParserPos position, SqlNode... operands) {
    return requireNonNull(OPERATORS.get(name)).createCall(position, operands);
  }
}
