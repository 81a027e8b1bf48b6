package org.siglake.sql.plan;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.siglake.sql.plan.search.FieldCalls;
import org.siglake.sql.text.TextMatch;
import org.siglake.sql.text.TextMatch.Mode;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.MatchOperator;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;
import org.siglake.sql.tree.ValueType;

/** Rewrites the calls of a validated tree whose meaning depends on their columns and types. */
public record Binder(Validator validator, FieldCalls fields) {
  /** Has a unit or a colon, and does not start as a date does. */
  private static final Pattern INTERVAL = Pattern.compile("(?s)(?!\\s*\\d{4}-\\d).*[\\p{L}:].*");

  private static final Pattern FRACTION = Pattern.compile("-?\\d{1,28}\\.\\d{1,9}");
  private static final Set<SqlKind> EQUALITIES =
      Set.of(
          SqlKind.EQUALS,
          SqlKind.NOT_EQUALS,
          SqlKind.IN,
          SqlKind.NOT_IN,
          SqlKind.IS_DISTINCT_FROM,
          SqlKind.IS_NOT_DISTINCT_FROM);

  void bind(SqlNode query) {
    if (query instanceof SqlSelect select) {
      Columns columns = new Columns(validator, select);
      Trees.replaceChildren(select, clause -> bind(clause, columns));
    } else {
      Trees.children(query).forEach(this::bind);
    }
  }

  private SqlNode bind(SqlNode node, Columns columns) {
    if (node instanceof SqlSelect) {
      bind(node);
      return node;
    }
    if (fields.isBound(node)) {
      return node;
    }
    Optional<SqlNode> field =
        node instanceof SqlCall call ? fields.bind(call, columns) : Optional.empty();
    if (field.isPresent()) {
      return field.get();
    }
    Trees.replaceChildren(node, child -> bind(child, columns));
    return node instanceof SqlCall call ? bindCall(call, columns) : node;
  }

  private static SqlNode bindCall(SqlCall call, Columns columns) {
    if (call.isA(SqlKind.BINARY_COMPARISON) || call.getKind() == SqlKind.BETWEEN) {
      readTextAsTime(call, columns);
    }
    if (Trees.isComparison(call) || call.isA(EQUALITIES)) {
      keepFractions(call, columns);
    }
    if (call.getKind() == SqlKind.PLUS || call.getKind() == SqlKind.MINUS) {
      readStringAsInterval(call, columns);
    }
    if (call.getKind() == SqlKind.DIVIDE && columns.typeOf(call.operand(0)) == ValueType.INTERVAL) {
      return Functions.call(
          Functions.DIVIDE_INTERVAL, call.getParserPosition(), call.operand(0), call.operand(1));
    }
    return switch (Functions.name(call)) {
      case "match_terms" -> match(call, Mode.TERMS, columns);
      case "match_any" -> match(call, Mode.ANY, columns);
      case "match_phrase" -> match(call, Mode.PHRASE, columns);
      case "match_prefix" -> match(call, Mode.PREFIX, columns);
      case "attr_get" -> {
        requireText(call, columns);
        yield call;
      }
      case "array_element" -> {
        if (columns.typeOf(call.operand(0)) == ValueType.TEXT) {
          throw SqlErrors.at(
              call,
              "Text takes no subscript. For an element of a JSON array, counted from 0, write"
                  + " attributes->'tags'->>0.");
        }
        yield call;
      }
      case "substring" -> {
        if (call.operandCount() == 2 && columns.typeOf(call.operand(1)) == ValueType.TEXT) {
          throw SqlErrors.at(
              call.<SqlNode>operand(1),
              "The pattern of substring must be a string in single quotes. For a computed one, use"
                  + " regexp_extract.");
        }
        yield call;
      }
      case "to_timestamp" ->
          call.operandCount() == 1 && !isNumber(call.operand(0), columns)
              ? Trees.cast(call.operand(0), CastType.TIMESTAMP)
              : call;
      default -> call;
    };
  }

  private static void readStringAsInterval(SqlCall sum, Columns columns) {
    if (hasTime(sum, columns)) {
      Trees.replaceChildren(
          sum,
          side ->
              Trees.string(side).filter(INTERVAL.asMatchPredicate()).isPresent()
                  ? Trees.cast(side, CastType.INTERVAL)
                  : side);
    }
  }

  private static boolean hasTime(SqlCall call, Columns columns) {
    return call.getOperandList().stream().anyMatch(side -> columns.typeOf(side) == ValueType.TIME);
  }

  private static void readTextAsTime(SqlCall comparison, Columns columns) {
    if (hasTime(comparison, columns)) {
      Trees.replaceChildren(
          comparison,
          side ->
              columns.typeOf(side) == ValueType.TEXT ? Trees.cast(side, CastType.TIMESTAMP) : side);
    }
  }

  /** Beside a whole number the engine would round text, and find '2.4' equal to 2. */
  private static void keepFractions(SqlCall comparison, Columns columns) {
    List<SqlNode> sides = Trees.sides(comparison);
    if (sides.stream().anyMatch(side -> side.isA(SqlKind.QUERY) || side.getKind() == SqlKind.ROW)
        || sides.stream().noneMatch(side -> isNumber(side, columns))) {
      return;
    }
    boolean equality = comparison.isA(EQUALITIES);
    Trees.replaceSides(
        comparison,
        side -> {
          Optional<String> constant = Trees.string(side);
          if (constant.isPresent()) {
            return constant.filter(FRACTION.asMatchPredicate()).isPresent()
                ? SqlLiteral.createExactNumeric(constant.get(), side.getParserPosition())
                : side;
          }
          return equality && columns.typeOf(side) == ValueType.TEXT
              ? Trees.cast(side, CastType.DECIMAL)
              : side;
        });
  }

  /** Whether {@link #keepFractions} has made a cast. Only such a one takes no room in the text. */
  public static boolean isTextReadAsNumber(SqlNode node) {
    return node instanceof SqlCall call
        && Functions.name(call).equals("cast")
        && CastType.of(call) == CastType.DECIMAL
        && call.operand(1).getParserPosition().equals(call.operand(0).getParserPosition());
  }

  private static SqlNode match(SqlCall call, Mode mode, Columns columns) {
    requireText(call, columns);
    SqlNode text = call.operand(0);
    TextMatch match = new TextMatch(mode, columns.tokenizerOf(text), Trees.stringArgument(call, 1));
    return MatchOperator.condition(text, match, call.getParserPosition());
  }

  private static void requireText(SqlCall call, Columns columns) {
    ValueType type = columns.typeOf(call.operand(0));
    if (type != ValueType.TEXT && type != ValueType.UNKNOWN) {
      throw SqlErrors.at(
          call.<SqlNode>operand(0),
          "The first argument of " + Functions.name(call) + " must be text.");
    }
  }

  private static boolean isNumber(SqlNode node, Columns columns) {
    return columns.typeOf(node) == ValueType.NUMBER;
  }
}
