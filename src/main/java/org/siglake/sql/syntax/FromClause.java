package org.siglake.sql.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;

/**
 * Holds FROM to tables, subqueries and set functions, and turns each function into a subquery. One
 * instance serves one statement.
 */
public final class FromClause {
  /** The schema of a tenant's tables, for the tools that want one. */
  public static final String SCHEMA = "public";

  private static final String INFORMATION_SCHEMA = "information_schema";

  private final SqlText text;

  /** How often each name stands in the statement with no dot after it. */
  private @Nullable Map<String, Long> bareNames;

  FromClause(SqlText text) {
    this.text = text;
  }

  /** Afterwards a name with a schema is one of {@code information_schema}, and has an alias. */
  SqlNode normalize(SqlNode from) {
    return item(from, /* joined= */ false);
  }

  private SqlNode item(SqlNode from, boolean joined) {
    if (from instanceof SqlJoin join) {
      join.setLeft(item(join.getLeft(), joined));
      join.setRight(item(join.getRight(), /* joined= */ true));
      return join;
    }
    SqlNode source = SqlUtil.stripAs(from);
    List<SqlNode> alias =
        from.getKind() == SqlKind.AS ? Trees.children(from).stream().skip(1).toList() : List.of();
    if (source.getKind() == SqlKind.COLLECTION_TABLE) {
      return function(((SqlCall) source).operand(0), alias, joined);
    }
    SqlNode checked = source(source, joined);
    if (!alias.isEmpty()) {
      ((SqlCall) from).setOperand(0, checked);
      return from;
    }
    return checked instanceof SqlIdentifier name && !name.isSimple()
        ? Trees.as(name, name.names.get(1))
        : checked;
  }

  private SqlNode source(SqlNode source, boolean joined) {
    if (source instanceof SqlIdentifier name) {
      return table(name);
    }
    if (source instanceof SqlJoin) {
      return item(source, joined);
    }
    SqlNode query = source.getKind() == SqlKind.LATERAL ? Trees.children(source).get(0) : source;
    if (!query.isA(SqlKind.QUERY)) {
      throw unknown(source);
    }
    return source;
  }

  private static SqlNode table(SqlIdentifier name) {
    String schema = name.names.size() == 2 ? name.names.get(0).toLowerCase(Locale.ROOT) : "";
    if (schema.equals(SCHEMA)) {
      return new SqlIdentifier(name.names.get(1), name.getParserPosition());
    }
    if (!name.isSimple() && !schema.equals(INFORMATION_SCHEMA)) {
      throw SqlErrors.at(
          name,
          "The only schemas are public and information_schema. A table's name with dots goes in"
              + " double quotes: \"%s\".".formatted(String.join(".", name.names)));
    }
    return name;
  }

  private SqlNode function(SqlCall call, List<SqlNode> alias, boolean joined) {
    String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
    if (!SetFunctions.has(name)) {
      throw unknown(call);
    }
    List<String> names = alias.stream().map(part -> ((SqlIdentifier) part).getSimple()).toList();
    String table = names.isEmpty() ? name : names.get(0);
    List<SqlNode> arguments = new ArrayList<>(TokenRewriter.arguments(call));
    boolean numbered =
        arguments.removeIf(argument -> TokenRewriter.isMark(argument, TokenRewriter.ORDINALITY));
    SqlParserPos position = call.getParserPosition();
    Functions.resolve(name, call, arguments.size());
    List<SqlNode> arrays = SetFunctions.arrays(name, arguments, position);
    List<String> columns = new ArrayList<>(SetFunctions.columns(name, arrays.size(), table));
    boolean scalar = columns.size() == 1;
    if (numbered) {
      arrays = Stream.concat(arrays.stream(), Stream.of(SetFunctions.ordinals(arrays))).toList();
      columns.add("ordinality");
    }
    if (names.size() - 1 > columns.size()) {
      throw SqlErrors.at(
          alias.get(columns.size() + 1),
          "There are more names than columns: %s gives only %s.",
          name,
          columns.size());
    }
    List<SqlNode> items = new ArrayList<>();
    for (int i = 0; i < arrays.size(); i++) {
      String column = i + 1 < names.size() ? names.get(i + 1) : columns.get(i);
      items.add(Trees.as(SetFunctions.rowsOf(arrays.get(i), position), column));
    }
    // The alias of a function with one column stands for the value, whatever the column's name.
    if (scalar && names.size() == 1 && !columns.get(0).equals(table) && isUsedAsValue(table)) {
      items.add(Trees.as(SetFunctions.rowsOf(arrays.get(0), position), table));
    }
    SqlNode rows = Trees.select(items, null, position);
    return Trees.as(joined ? SqlStdOperatorTable.LATERAL.createCall(position, rows) : rows, table);
  }

  private boolean isUsedAsValue(String alias) {
    if (bareNames == null) {
      bareNames =
          IntStream.range(0, text.size())
              .filter(i -> !text.word(i + 1).equals("."))
              .mapToObj(i -> text.word(i).replace("\"", ""))
              .collect(Collectors.groupingBy(word -> word, Collectors.counting()));
    }
    return bareNames.getOrDefault(alias.toLowerCase(Locale.ROOT), 0L) > 1;
  }

  private static SiglakeException unknown(SqlNode source) {
    return SqlErrors.at(
        source,
        "FROM takes the name of a table, a subquery, or a function that gives rows, such as"
            + " generate_series, unnest or jsonb_each_text.");
  }
}
