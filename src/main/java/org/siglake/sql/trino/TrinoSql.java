package org.siglake.sql.trino;

import org.apache.calcite.sql.SqlNode;
import org.siglake.errors.SiglakeException;
import org.siglake.sql.tree.SqlErrors;

/** Names, strings and refusals in Trino's SQL. */
final class TrinoSql {
  static final String REFUSAL = "Not supported on Trino: ";

  private TrinoSql() {}

  static String name(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  static String string(String value) {
    return "'" + value.replace("'", "''") + "'";
  }

  /** Refuses a part of a query before it runs. */
  static SiglakeException refuse(SqlNode node, String what) {
    return SqlErrors.at(node, refusal(what));
  }

  /** An expression that refuses the query when Trino comes to a value that shows the need. */
  static String fail(String what) {
    return "fail(" + string(refusal(what)) + ")";
  }

  static String refusal(String what) {
    return REFUSAL + what + ". Leave out \"engine\" to run the query here.";
  }
}
