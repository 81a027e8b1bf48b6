package org.siglake.sql.syntax;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.fun.SqlTrimFunction;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.sql.tree.CastType;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;

/** Turns one call, however it was spelt, into a call of a listed function. */
final class CallResolver {
  /** These take the values to rank from WITHIN GROUP, or as their first argument. */
  private static final Set<String> ORDERED_SET =
      Keywords.words("percentile_cont percentile_disc approx_percentile_cont mode");

  private final Instant now;

  CallResolver(Instant now) {
    this.now = now.truncatedTo(ChronoUnit.MICROS);
  }

  /** Leaves the arguments, and any call that is not of a function, as they are. */
  SqlCall resolve(SqlCall call) {
    SqlParserPos position = call.getParserPosition();
    return switch (call.getKind()) {
      case FILTER, WITHIN_GROUP, IGNORE_NULLS, RESPECT_NULLS -> aggregate(call, new ArrayList<>());
      case ITEM -> subscript(call);
      case TRIM -> trim(call);
      case ARRAY_VALUE_CONSTRUCTOR ->
          Functions.call("make_array", position, call.getOperandList().toArray(SqlNode[]::new));
      case LIKE -> patternList(call);
      case SIMILAR -> SimilarTo.asRegex(call);
      case SOME, ALL -> quantifiedArray(call);
      default ->
          call.getOperator() instanceof SqlUnresolvedFunction
              ? function(call, name(call), TokenRewriter.arguments(call), List.of())
              : operator(call);
    };
  }

  /** The type that a cast which is not resolved yet names, or "" for any other node. */
  static String castName(SqlNode node) {
    if (!(node instanceof SqlCall call)) {
      return "";
    }
    if (call.getKind() == SqlKind.ITEM
        && call.operand(1) instanceof SqlCall postfix
        && name(postfix).equals(TokenRewriter.POSTFIX_MARK + "cast")
        && postfix.operandCount() == 1) {
      return Trees.string(postfix.operand(0)).orElse("");
    }
    return name(call).equals("cast") && call.operandCount() == 2
        ? Trees.string(call.operand(1)).orElse("")
        : "";
  }

  /** The {@code ::jsonb} that PostgreSQL needs would hide that a value is a table's attributes. */
  static SqlNode withoutJsonCast(SqlNode node) {
    return castName(node).startsWith("json") ? ((SqlCall) node).operand(0) : node;
  }

  /** {@code a || $f() || b} becomes {@code f(a, b)}. */
  private SqlCall operator(SqlCall call) {
    if (call.getOperator().equals(SqlStdOperatorTable.CONCAT)
        && call.operand(0) instanceof SqlCall left
        && left.getOperator().equals(SqlStdOperatorTable.CONCAT)
        && left.operand(1) instanceof SqlCall mark
        && mark.operandCount() == 0
        && name(mark).startsWith(TokenRewriter.POSTFIX_MARK)) {
      List<SqlNode> operands = List.of(left.operand(0), call.operand(1));
      return function(call, name(mark).substring(1), operands, List.of());
    }
    return call;
  }

  private SqlCall function(SqlCall call, String name, List<SqlNode> given, List<SqlNode> clauses) {
    List<SqlNode> arguments = new ArrayList<>(given);
    if (name.equals("count") && arguments.size() == 1 && isStar(arguments.get(0))) {
      arguments.clear();
    }

    SqlFunction function = Functions.resolve(name, call, arguments.size());
    if (!function.isAggregator() && (!clauses.isEmpty() || call.getFunctionQuantifier() != null)) {
      throw SqlErrors.at(
          call, name + " is not an aggregate, so it takes no DISTINCT, FILTER or ORDER BY.");
    }
    arguments.addAll(clauses);
    SqlParserPos position = call.getParserPosition();
    return switch (function.getName()) {
      case "now", "current_timestamp" -> constant(now.toString(), CastType.TIMESTAMP, position);
      case "current_date" ->
          constant(LocalDate.ofInstant(now, ZoneOffset.UTC).toString(), CastType.DATE, position);
      default ->
          Synonyms.spellOut(function.createCall(call.getFunctionQuantifier(), position, arguments));
    };
  }

  /** Peels the clauses off an aggregate call, from the outside in. */
  private SqlCall aggregate(SqlCall call, List<SqlNode> clauses) {
    SqlParserPos position = call.getParserPosition();
    switch (call.getKind()) {
      case FILTER ->
          clauses.add(Functions.call(Functions.FILTER_CLAUSE, position, call.<SqlNode>operand(1)));
      case IGNORE_NULLS -> clauses.add(Functions.call(Functions.IGNORE_NULLS_CLAUSE, position));
      case RESPECT_NULLS -> {}
      case WITHIN_GROUP -> {
        SqlNodeList keys = call.operand(1);
        if (ORDERED_SET.contains(Functions.ourName(name(call.operand(0))))) {
          return orderedSet(call.operand(0), keys, clauses);
        }
        clauses.add(Functions.call(Functions.ORDER_CLAUSE, position, keys.toArray(SqlNode[]::new)));
      }
      default -> {
        return function(call, name(call), call.getOperandList(), clauses);
      }
    }
    return aggregate(call.operand(0), clauses);
  }

  /** {@code f(p) WITHIN GROUP (ORDER BY x)} becomes {@code f(x, p)}. */
  private SqlCall orderedSet(SqlCall call, SqlNodeList keys, List<SqlNode> clauses) {
    String name = name(call);
    SqlNode key = keys.get(0);
    boolean descending = key.getKind() == SqlKind.DESCENDING;
    if (keys.size() > 1 || (descending && !name.endsWith("_cont"))) {
      throw SqlErrors.at(key, name + " takes one sort key, in ascending order.");
    }
    List<SqlNode> arguments = new ArrayList<>();
    arguments.add(descending ? ((SqlCall) key).operand(0) : key);
    for (SqlNode fraction : call.getOperandList()) {
      SqlParserPos position = fraction.getParserPosition();
      SqlNode one = Trees.number(1, position);
      arguments.add(
          descending ? SqlStdOperatorTable.MINUS.createCall(position, one, fraction) : fraction);
    }
    return function(call, name, arguments, clauses);
  }

  private SqlCall subscript(SqlCall item) {
    SqlNode subject = item.operand(0);
    if (item.operand(1) instanceof SqlCall postfix
        && name(postfix).startsWith(TokenRewriter.POSTFIX_MARK)) {
      boolean lookUp = name(postfix).equals(TokenRewriter.POSTFIX_MARK + "attr_get");
      List<SqlNode> arguments =
          new ArrayList<>(List.of(lookUp ? withoutJsonCast(subject) : subject));
      arguments.addAll(postfix.getOperandList());
      return function(item, name(postfix).substring(1), arguments, List.of());
    }
    return Functions.call("array_element", item.getParserPosition(), subject, item.operand(1));
  }

  private static SqlCall trim(SqlCall trim) {
    String name =
        switch (trim.<SqlLiteral>operand(0).getValueAs(SqlTrimFunction.Flag.class)) {
          case LEADING -> "ltrim";
          case TRAILING -> "rtrim";
          case BOTH -> "btrim";
        };
    return Functions.call(name, trim.getParserPosition(), trim.operand(2), trim.operand(1));
  }

  /** {@code x = ANY(array)} and {@code x <> ALL(array)}; a subquery stays as it is. */
  private static SqlCall quantifiedArray(SqlCall call) {
    if (!(call.operand(1) instanceof SqlNodeList list)) {
      return call;
    }
    String operator = call.getOperator().getName();
    if (list.size() != 1 || !Set.of("= SOME", "<> ALL").contains(operator)) {
      throw SqlErrors.at(call, "ANY and ALL take a subquery; = ANY and <> ALL also take an array.");
    }
    SqlParserPos position = call.getParserPosition();
    if (isListOfValues(list.get(0))) {
      // IN prunes, and accelerators serve it.
      SqlNodeList values = new SqlNodeList(Trees.children(list.get(0)), position);
      return (call.getKind() == SqlKind.SOME ? SqlStdOperatorTable.IN : SqlStdOperatorTable.NOT_IN)
          .createCall(position, call.operand(0), values);
    }
    SqlCall contains = Functions.call("array_contains", position, list.get(0), call.operand(0));
    return call.getKind() == SqlKind.SOME
        ? contains
        : SqlStdOperatorTable.NOT.createCall(position, contains);
  }

  private static boolean isListOfValues(SqlNode array) {
    List<SqlNode> elements = Trees.children(array);
    return array.getKind() == SqlKind.ARRAY_VALUE_CONSTRUCTOR
        && !elements.isEmpty()
        && elements.stream()
            .allMatch(value -> value instanceof SqlLiteral literal && literal.getValue() != null);
  }

  /** {@code x LIKE ANY (ARRAY[a, b])} becomes {@code x LIKE a OR x LIKE b}, and ALL an AND. */
  private static SqlCall patternList(SqlCall like) {
    if (!(like.operand(1) instanceof SqlCall list)
        || !Set.of(TokenRewriter.ANY_PATTERN, TokenRewriter.ALL_PATTERNS).contains(name(list))) {
      return like;
    }
    if (list.operandCount() != 1
        || !(list.operand(0) instanceof SqlCall array)
        || array.getKind() != SqlKind.ARRAY_VALUE_CONSTRUCTOR
        || array.operandCount() == 0) {
      throw SqlErrors.at(
          list, "After LIKE and ILIKE, ANY and ALL take only a list such as ARRAY['a%', 'b%'].");
    }
    List<SqlNode> tests = new ArrayList<>();
    for (SqlNode pattern : array.getOperandList()) {
      List<SqlNode> operands = new ArrayList<>(like.getOperandList());
      operands.set(1, pattern);
      tests.add(like.getOperator().createCall(like.getParserPosition(), operands));
    }
    boolean any = name(list).equals(TokenRewriter.ANY_PATTERN);
    return (SqlCall) Trees.join(any ? SqlStdOperatorTable.OR : SqlStdOperatorTable.AND, tests);
  }

  private static SqlCall constant(String value, CastType type, SqlParserPos position) {
    return (SqlCall) Trees.cast(Trees.literal(value, position), type);
  }

  private static boolean isStar(SqlNode node) {
    return node instanceof SqlIdentifier identifier
        && identifier.isStar()
        && identifier.names.size() == 1;
  }

  private static String name(SqlCall call) {
    return call.getOperator().getName().toLowerCase(Locale.ROOT);
  }
}
