package org.siglake.sql.tree;

import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.siglake.sql.text.TextMatch;
import org.siglake.tokenizer.Tokenizer;

/** A search function bound to its words and its tokenizer. Its one operand is the text. */
public final class MatchOperator extends SqlFunction {
  private final TextMatch match;

  private MatchOperator(TextMatch match) {
    super("match", SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM);
    this.match = match;
  }

  public TextMatch match() {
    return match;
  }

  /** The condition that a text matches. On a {@code raw} field, one without stars is plain SQL. */
  public static SqlNode condition(SqlNode text, TextMatch match, SqlParserPos position) {
    if (match.phrases().isEmpty()) {
      throw SqlErrors.at(
          position,
          "There is no letter or digit to search for in '%s'. To find punctuation, use LIKE."
              .formatted(match.query()));
    }
    if (match.tokenizer() != Tokenizer.RAW || match.wildcard().isPresent()) {
      return new MatchOperator(match).createCall(position, text);
    }
    SqlNode value = Trees.literal(match.query(), position);
    return match.mode() == TextMatch.Mode.PREFIX
        ? Functions.call("starts_with", position, text, value)
        : SqlStdOperatorTable.EQUALS.createCall(position, text, value);
  }
}
