package org.siglake.sql.dialect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.sql.tree.SqlErrors;

/** Writes an expression as SQL. Every operator is bracketed, so precedence has no say. */
public record ExpressionWriter(SqlBuffer out, Dialect dialect, Consumer<SqlNode> subqueries) {
  /** In a template, {@code $1} is the first argument and {@code $*} is all of them. */
  private static final Pattern PLACEHOLDER = Pattern.compile("'[^']*+'|\\$([1-9]\\d*|\\*)");

  public void write(SqlNode node) {
    out.standingFor(node, () -> writeNode(node));
  }

  private void writeNode(SqlNode node) {
    if (node instanceof SqlIdentifier name) {
      out.append(name.names.stream().map(dialect::name).collect(Collectors.joining(".")));
    } else if (node instanceof SqlLiteral literal) {
      out.append(literal(literal));
    } else if (node instanceof SqlNodeList list) {
      fill("($*)", list);
    } else if (node.isA(SqlKind.QUERY)) {
      subqueries.accept(node);
    } else if (node instanceof SqlCase choice) {
      choice(choice);
    } else if (node instanceof SqlWindow window) {
      window(window);
    } else {
      call((SqlCall) node);
    }
  }

  private void call(SqlCall call) {
    if (call.getOperator().isAggregator()) {
      dialect.aggregate(AggregateCall.of(call), this);
    } else if (call.getKind() == SqlKind.OVER) {
      dialect.aggregate(AggregateCall.of(call), this);
      out.append(" OVER ");
      write(call.operand(1));
    } else {
      dialect.call(call, this);
    }
  }

  private void choice(SqlCase choice) {
    out.append("(CASE");
    for (int i = 0; i < choice.getWhenOperands().size(); i++) {
      fill(
          " WHEN $1 THEN $2",
          List.of(choice.getWhenOperands().get(i), choice.getThenOperands().get(i)));
    }
    fill(" ELSE $1 END)", List.of(requireNonNull(choice.getElseOperand())));
  }

  private void window(SqlWindow window) {
    out.append("(");
    if (window.getRefName() != null) {
      write(window.getRefName());
    }
    if (!window.getPartitionList().isEmpty()) {
      sortKeys(" PARTITION BY ", window.getPartitionList());
    }
    if (!window.getOrderList().isEmpty()) {
      orderBy(window.getOrderList());
    }
    if (window.getLowerBound() != null) {
      SqlNode upper =
          requireNonNullElse(window.getUpperBound(), SqlWindow.createCurrentRow(SqlParserPos.ZERO));
      out.append(window.isRows() ? " ROWS" : " RANGE");
      fill(" BETWEEN $1 AND $2", List.of(window.getLowerBound(), upper));
    }
    out.append(")");
  }

  public void orderBy(List<SqlNode> keys) {
    sortKeys(" ORDER BY ", keys);
    dialect.endOrder(keys, this);
  }

  /** Writes values that the engine may sort by, with commas between them. */
  public void sortKeys(String keyword, List<SqlNode> keys) {
    out.append(keyword);
    out.commaSeparated(keys, key -> fill(dialect.sortKey(key), List.of(key)));
  }

  /** Writes a template with its arguments. A dollar sign in one of its strings is left alone. */
  public void fill(String template, List<SqlNode> arguments) {
    Matcher matcher = PLACEHOLDER.matcher(template);
    int written = 0;
    while (matcher.find()) {
      String placeholder = matcher.group(1);
      if (placeholder == null) {
        continue;
      }
      out.append(template.substring(written, matcher.start()));
      written = matcher.end();
      if (placeholder.equals("*")) {
        out.commaSeparated(arguments, this::write);
      } else {
        write(arguments.get(Integer.parseInt(placeholder) - 1));
      }
    }
    out.append(template.substring(written));
  }

  private String literal(SqlLiteral literal) {
    if (literal instanceof SqlNumericLiteral number) {
      BigDecimal value = number.getValueAs(BigDecimal.class);
      String digits =
          number.isExact() ? value.toPlainString() : value.unscaledValue() + "e" + -value.scale();
      return value.signum() < 0 ? "(" + digits + ")" : digits;
    }
    return switch (literal.getTypeName()) {
      case CHAR -> dialect.string(literal.getValueAs(String.class));
      case NULL -> "NULL";
      // TRUE, FALSE, and the ends of a window's frame.
      case BOOLEAN, SYMBOL -> String.valueOf(literal.getValue());
      default -> throw SqlErrors.at(literal, "This kind of literal is not supported.");
    };
  }
}
