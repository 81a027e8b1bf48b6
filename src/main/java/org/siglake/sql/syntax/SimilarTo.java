package org.siglake.sql.syntax;

import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;

/** Turns {@code SIMILAR TO} into a test with a regular expression. */
final class SimilarTo {
  /** Without a flag, which would keep it from Trino. */
  private static final String ANY = "(?:.|\\n)";

  private SimilarTo() {}

  static SqlCall asRegex(SqlCall similar) {
    String pattern = Trees.stringArgument(similar, 1);
    String escape = similar.operandCount() > 2 ? Trees.stringArgument(similar, 2) : "\\";
    if (escape.length() > 1) {
      throw SqlErrors.at(similar, "ESCAPE takes one character, not '" + escape + "'.");
    }
    SqlParserPos position = similar.getParserPosition();
    SqlCall test =
        SqlStdOperatorTable.POSIX_REGEX_CASE_SENSITIVE.createCall(
            position, similar.operand(0), Trees.literal(regex(pattern, escape), position));
    return similar.getOperator().getName().startsWith("NOT")
        ? SqlStdOperatorTable.NOT.createCall(position, test)
        : test;
  }

  private static String regex(String pattern, String escape) {
    StringBuilder regex = new StringBuilder("^(?:");
    boolean inClass = false;
    int at = 0;
    while (at < pattern.length()) {
      char c = pattern.charAt(at++);
      if (escape.indexOf(c) == 0 && at < pattern.length()) {
        regex.append('\\').append(pattern.charAt(at++));
      } else if (c == '\\' || (!inClass && ".^$".indexOf(c) >= 0)) {
        regex.append('\\').append(c);
      } else if (!inClass && (c == '%' || c == '_')) {
        regex.append(c == '%' ? ANY + "*" : ANY);
      } else {
        regex.append(c);
        inClass = c == '[' || (inClass && (c != ']' || pattern.startsWith(":", at - 2)));
      }
    }
    return regex.append(")$").toString();
  }
}
