package org.siglake.sql.syntax;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlBinaryStringLiteral;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.errors.SiglakeException;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;

/**
 * Holds a parsed tree to the closed list of syntax, binds each call to a listed function, and
 * brings the forms that mean the same to one. One instance serves one statement.
 */
final class Normalizer {
  /** Bounds the work on trees that share their branches, as nested {@code CASE x WHEN} do. */
  private static final int MAX_NODES = 2_000_000;

  private static final Set<SqlKind> ALLOWED =
      kinds(
          """
          WITH WITH_ITEM ORDER_BY UNION INTERSECT EXCEPT JOIN AS LATERAL VALUES ROW
          ROLLUP CUBE GROUPING_SETS OVER WINDOW PRECEDING FOLLOWING DESCENDING NULLS_FIRST NULLS_LAST
          AND OR NOT CASE EXISTS IN NOT_IN SOME ALL BETWEEN LIKE
          POSIX_REGEX_CASE_SENSITIVE POSIX_REGEX_CASE_INSENSITIVE
          EQUALS NOT_EQUALS LESS_THAN LESS_THAN_OR_EQUAL GREATER_THAN GREATER_THAN_OR_EQUAL
          IS_NULL IS_NOT_NULL IS_TRUE IS_NOT_TRUE IS_FALSE IS_NOT_FALSE
          IS_DISTINCT_FROM IS_NOT_DISTINCT_FROM PLUS MINUS TIMES DIVIDE MOD PLUS_PREFIX MINUS_PREFIX
          """);

  /** Nodes that are no level of nesting to someone who reads the SQL. */
  private static final Set<SqlKind> WRAPPERS = kinds("AS ORDER_BY WITH_ITEM");

  private final SqlText text;
  private final CallResolver calls;
  private final FromClause tables;
  private final int maxDepth;
  private final Set<SqlNode> selectItems = Collections.newSetFromMap(new IdentityHashMap<>());
  private int nodes;

  Normalizer(SqlText text, Instant now, int maxDepth) {
    this.text = text;
    this.calls = new CallResolver(now);
    this.tables = new FromClause(text);
    this.maxDepth = maxDepth;
  }

  SqlNode query(SqlNode tree) {
    return normalize(tree, 0);
  }

  static String tooDeep(int maxDepth) {
    return "The SQL is nested more deeply than the limit of " + maxDepth + " levels.";
  }

  private SqlNode normalize(SqlNode node, int depth) {
    if (++nodes > MAX_NODES) {
      throw SqlErrors.tooComplex();
    }
    if (node instanceof SqlCall call) {
      if (depth > maxDepth) {
        throw SqlErrors.at(node, tooDeep(maxDepth));
      }
      return call(call, WRAPPERS.contains(call.getKind()) ? depth : depth + 1);
    }
    if (node instanceof SqlDynamicParam || node instanceof SqlBinaryStringLiteral) {
      throw unsupported(node);
    }
    if (node instanceof SqlIdentifier name && name.isStar() && !selectItems.contains(name)) {
      throw SqlErrors.at(node, "A * can stand only in a select list, on its own, and in count(*).");
    }
    Trees.replaceChildren(node, child -> normalize(child, depth));
    return node;
  }

  private SqlNode call(SqlCall original, int depth) {
    if (original.getKind() == SqlKind.AND || original.getKind() == SqlKind.OR) {
      List<SqlNode> conditions = flatten(original);
      conditions.replaceAll(condition -> normalize(condition, depth));
      return Trees.join(original.getOperator(), conditions);
    }
    if (original instanceof SqlOrderBy order) {
      Parameters.refuseAsPositions(order.orderList, text);
      // The one kind of node whose operands cannot be replaced.
      SqlNode[] operands =
          order.getOperandList().stream()
              .map(operand -> operand == null ? null : normalize(operand, depth))
              .toArray(SqlNode[]::new);
      operands[1] = DistinctOn.joinOrder(operands[0], (SqlNodeList) operands[1]);
      return order.getOperator().createCall(order.getParserPosition(), operands);
    }
    if (original instanceof SqlSelect select) {
      return select(select, depth);
    }
    SqlCall call = calls.resolve(original);
    if (!isAllowed(call)) {
      throw unsupported(call);
    }
    Trees.replaceChildren(call, child -> normalize(child, depth));
    if (call instanceof SqlWindow && Trees.contains(call, part -> part.isA(SqlKind.QUERY))) {
      throw SqlErrors.at(call, "A window cannot be defined by a subquery.");
    }
    return call.getKind() == SqlKind.VALUES ? withColumnNames(call) : call;
  }

  private static boolean isAllowed(SqlCall call) {
    return ALLOWED.contains(call.getKind())
        || call.getOperator().equals(SqlStdOperatorTable.CONCAT)
        || Functions.signature(call).isPresent();
  }

  private SiglakeException unsupported(SqlNode node) {
    return SqlErrors.at(
        node, "This syntax is not supported: " + text.quote(node.getParserPosition()) + ".");
  }

  /** The operands of a chain such as {@code a OR b OR c}, which may be too long to recurse on. */
  private static List<SqlNode> flatten(SqlCall chain) {
    List<SqlNode> operands = new ArrayList<>();
    SqlNode rest = chain;
    while (rest instanceof SqlCall link && link.getKind() == chain.getKind()) {
      operands.add(link.operand(1));
      rest = link.operand(0);
    }
    operands.add(rest);
    Collections.reverse(operands);
    return operands;
  }

  private SqlCall select(SqlSelect select, int depth) {
    Parameters.refuseAsPositions(select.getGroup(), text);
    DistinctOn.takeFromSelectList(select, text);
    if (select.getFrom() != null) {
      select.setFrom(tables.normalize(select.getFrom()));
    }
    nameColumns(select.getSelectList());
    selectItems.addAll(select.getSelectList());
    Trees.replaceChildren(select, child -> normalize(child, depth));
    GroupByAll.spellOut(select);
    return select;
  }

  /** Names each unnamed column by its own text, as in {@code count(*)}. */
  private void nameColumns(SqlNodeList items) {
    Trees.replaceChildren(
        items,
        item -> {
          if (item instanceof SqlIdentifier || item.getKind() == SqlKind.AS) {
            return item;
          }
          return Trees.as(item, text.quote(item.getParserPosition()));
        });
  }

  /** Gives the columns of VALUES the names that PostgreSQL gives them. */
  private static SqlNode withColumnNames(SqlCall values) {
    SqlParserPos position = values.getParserPosition();
    List<SqlNode> alias = new ArrayList<>(List.of(values, new SqlIdentifier("values", position)));
    for (int i = 1; i <= values.<SqlCall>operand(0).operandCount(); i++) {
      alias.add(new SqlIdentifier("column" + i, position));
    }
    SqlNode from = SqlStdOperatorTable.AS.createCall(position, alias);
    return Trees.select(List.of(SqlIdentifier.star(position)), from, position);
  }

  private static Set<SqlKind> kinds(String names) {
    return Keywords.words(names).stream().map(SqlKind::valueOf).collect(Collectors.toSet());
  }
}
