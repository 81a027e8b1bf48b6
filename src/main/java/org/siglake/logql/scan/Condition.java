package org.siglake.logql.scan;

import java.util.List;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.sql.tree.SelectBuilder;
import org.siglake.sql.tree.Trees;

/** A condition in SQL, of which null counts as false. It makes new nodes each time it is asked. */
record Condition(Supplier<SqlNode> sql) {
  static final Condition TRUE =
      new Condition(() -> SqlLiteral.createBoolean(true, SqlParserPos.ZERO));
  static final Condition FALSE =
      new Condition(() -> SqlLiteral.createBoolean(false, SqlParserPos.ZERO));

  Condition and(Condition other) {
    if (equals(FALSE) || other.equals(TRUE)) {
      return this;
    }
    return equals(TRUE) || other.equals(FALSE)
        ? other
        : new Condition(() -> Trees.and(sql.get(), other.sql.get()));
  }

  Condition or(Condition other) {
    if (equals(TRUE) || other.equals(FALSE)) {
      return this;
    }
    return equals(FALSE) || other.equals(TRUE)
        ? other
        : new Condition(() -> Trees.or(sql.get(), other.sql.get()));
  }

  Condition not() {
    if (equals(TRUE) || equals(FALSE)) {
      return equals(TRUE) ? FALSE : TRUE;
    }
    return new Condition(() -> Trees.call(SqlStdOperatorTable.IS_NOT_TRUE, sql.get()));
  }

  static Condition all(List<Condition> parts) {
    return parts.isEmpty() ? TRUE : Trees.balanced(parts, Condition::and);
  }

  static Condition any(List<Condition> parts) {
    return parts.isEmpty() ? FALSE : Trees.balanced(parts, Condition::or);
  }

  /** The text goes into the tree as a literal, and so is never read as SQL. */
  static Condition of(Supplier<SqlNode> value, SqlOperator operator, String text) {
    return new Condition(() -> Trees.call(operator, value.get(), SelectBuilder.text(text)));
  }

  static Condition of(Supplier<SqlNode> value, String function, String text) {
    return new Condition(() -> Trees.call(function, value.get(), SelectBuilder.text(text)));
  }
}
