package org.siglake.sql.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.COMMA;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.SEMICOLON;

import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.babel.Token;
import org.siglake.errors.SiglakeException;
import org.siglake.sql.tree.Functions;
import org.siglake.sql.tree.SqlErrors;
import org.siglake.sql.tree.Trees;

/** Holds a caller's text to one condition on one row, with the same answer at every run. */
public final class RowPredicate {
  private RowPredicate() {}

  /** Passes only a text that stays within brackets put around it, each on a line of its own. */
  public static void requireEnclosed(String predicate) {
    if (!UTF_8.newEncoder().canEncode(predicate)) {
      throw SiglakeException.invalid(
          "The predicate has half of a surrogate pair, which is no character. Check its \\u escapes.");
    }
    SqlText text = new SqlText(predicate);
    if (text.size() == 0) {
      throw SiglakeException.invalid("The predicate is empty. For every row, write true.");
    }
    int depth = 0;
    for (int i = 0; i < text.size(); i++) {
      Token token = text.token(i);
      depth += SqlText.bracket(token);
      if (depth < 0 || token.kind == SEMICOLON) {
        throw SqlErrors.at(
            token,
            "The predicate must be one expression, which ends before this \"%s\"."
                .formatted(token.image));
      }
      if (depth == 0 && token.kind == COMMA) {
        throw SqlErrors.at(token, "WHERE clause must be a condition.");
      }
      if (token.image.equals("'") || token.image.equals("\"")) {
        throw SqlErrors.at(token, "This quote is never closed.");
      }
    }
    if (depth > 0) {
      throw SqlErrors.at(text.token(text.size()), "A bracket is never closed.");
    }
  }

  public static void requireRepeatable(SqlNode node) {
    if (node.isA(SqlKind.QUERY)) {
      throw SqlErrors.at(
          node,
          "The predicate cannot have a subquery. Run that first, and list its values with IN.");
    }
    if (Functions.name(node).equals("random")) {
      throw SqlErrors.at(
          node, "The predicate cannot call random(): it must choose the same rows each time.");
    }
    if (Trees.makesRows(node)) {
      throw SqlErrors.at(node, "The predicate cannot call a function that gives rows.");
    }
    Trees.children(node).forEach(RowPredicate::requireRepeatable);
  }
}
