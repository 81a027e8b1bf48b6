package org.siglake.sql.syntax;

import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.BEL;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.DQID;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.EOF;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.LBRACKET;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.LPAREN;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.RBRACKET;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.RPAREN;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.babel.SimpleCharStream;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImplTokenManager;
import org.apache.calcite.sql.parser.babel.Token;
import org.apache.calcite.sql.parser.babel.TokenMgrError;
import org.siglake.sql.tree.SqlErrors;

/** A statement as the caller wrote it, split into tokens. Columns count code points. */
public final class SqlText {
  private static final Comparator<Token> BY_START =
      Comparator.<Token>comparingInt(token -> token.beginLine)
          .thenComparingInt(token -> token.beginColumn);

  private final List<Token> tokens = new ArrayList<>();

  SqlText(String sql) {
    SimpleCharStream characters = new Characters(sql);
    SqlBabelParserImplTokenManager lexer = new SqlBabelParserImplTokenManager(characters, DQID);
    try {
      do {
        tokens.add(next(lexer, characters));
      } while (token(tokens.size() - 1).kind != EOF);
    } catch (TokenMgrError e) {
      throw SqlErrors.at(
          new SqlParserPos(characters.getBeginLine(), characters.getBeginColumn()),
          "Cannot read the SQL from here on. Is a comment or a quote left open?");
    }
    countColumnsInCodePoints();
    placeEndAfterLastToken();
  }

  /** Takes tokens that end with the end marker. */
  SqlText(List<Token> tokens) {
    this.tokens.addAll(tokens);
  }

  /** A token of our own, in the place of one of the caller's. */
  static Token standIn(Token place, int kind, String image) {
    Token token = new Token();
    token.kind = kind;
    token.image = image;
    token.beginLine = place.beginLine;
    token.beginColumn = place.beginColumn;
    token.endLine = place.endLine;
    token.endColumn = place.endColumn;
    return token;
  }

  /**
   * These tokens after those of our own that open a bracket, and before the one that closes it.
   * Ours are on line 0 and past the last, so that the places of the caller's stay true.
   */
  SqlText enclosedBy(String opening) {
    List<Token> all = new SqlText(opening).tokens;
    all.remove(all.size() - 1);
    for (Token token : all) {
      token.beginLine = 0;
      token.endLine = 0;
    }
    all.addAll(tokens.subList(0, size()));
    for (Token token : new SqlText(")").tokens) {
      token.beginLine = token(size()).endLine + 1;
      token.endLine = token.beginLine;
      all.add(token);
    }
    return new SqlText(all);
  }

  static String literal(String value) {
    return "'" + value.replace("'", "''") + "'";
  }

  /** The caller's own words for a part of the tree, with white space and comments as one space. */
  public String quote(SqlParserPos position) {
    int first = indexAt(position.getLineNum(), position.getColumnNum());
    int last = indexAt(position.getEndLineNum(), position.getEndColumnNum());
    // The position of (a + b) * c starts at a: take in the brackets that it cuts through.
    int depth = 0;
    int lowest = 0;
    for (int i = first; i <= last; i++) {
      depth += bracket(token(i));
      lowest = Math.min(lowest, depth);
    }
    first = Math.max(0, first + lowest);
    last = Math.min(size() - 1, last + depth - lowest);

    StringBuilder text = new StringBuilder();
    for (int i = first; i <= last; i++) {
      boolean touches = i == first || touch(token(i - 1), token(i));
      text.append(touches ? "" : " ").append(token(i).image);
    }
    return text.toString();
  }

  /** The first token of a part of the tree, in lower case. */
  public String firstWord(SqlNode node) {
    return word(
        indexAt(node.getParserPosition().getLineNum(), node.getParserPosition().getColumnNum()));
  }

  /** The number of tokens, without the one that marks the end. */
  int size() {
    return tokens.size() - 1;
  }

  /** The token at an index, or the end marker if there is none. */
  Token token(int index) {
    return tokens.get(index < 0 || index > size() ? size() : index);
  }

  /** A token's text in lower case, quotes included, so that no quoted name equals a keyword. */
  String word(int index) {
    return token(index).image.toLowerCase(Locale.ROOT);
  }

  /** The index of the token that a place lies in. */
  int indexAt(int line, int column) {
    Token place = new Token();
    place.beginLine = line;
    place.beginColumn = column;
    int found = Collections.binarySearch(tokens, place, BY_START);
    return found >= 0 ? found : Math.max(0, -found - 2);
  }

  /** Whether the token at an index can be the last of an expression. */
  boolean endsOperand(int index) {
    return bracket(token(index)) < 0 || word(index).equals("end") || isAtom(index);
  }

  /** Whether the token at an index can be the first of an expression that has no sign. */
  boolean startsOperand(int index) {
    return token(index).kind == LPAREN || word(index).equals("case") || isAtom(index);
  }

  /** A name, a literal or a placeholder. */
  private boolean isAtom(int index) {
    String word = word(index);
    return !word.isEmpty()
        && (Character.isLetterOrDigit(word.codePointAt(0)) || "_$?'\"".indexOf(word.charAt(0)) >= 0)
        && (!Keywords.isReserved(word) || Set.of("null", "true", "false").contains(word));
  }

  /** 1 for an opening bracket, -1 for a closing one, else 0. */
  static int bracket(Token token) {
    return switch (token.kind) {
      case LPAREN, LBRACKET -> 1;
      case RPAREN, RBRACKET -> -1;
      default -> 0;
    };
  }

  /** The lexer stops before the first signs of {@code #>} and {@code @>}, so they are read here. */
  private static Token next(SqlBabelParserImplTokenManager lexer, SimpleCharStream characters) {
    try {
      return lexer.getNextToken();
    } catch (TokenMgrError e) {
      String image = read(characters);
      if (!image.equals("#") && !image.equals("@")) {
        throw e;
      }
      Token sign = new Token();
      // A kind that no rule of the grammar accepts.
      sign.kind = BEL;
      sign.image = image;
      sign.beginLine = characters.getEndLine();
      sign.beginColumn = characters.getEndColumn();
      sign.endLine = sign.beginLine;
      sign.endColumn = sign.beginColumn;
      return sign;
    }
  }

  private static String read(SimpleCharStream characters) {
    try {
      return String.valueOf(characters.readChar());
    } catch (IOException endOfText) {
      return "";
    }
  }

  private static boolean touch(Token left, Token right) {
    return left.endLine == right.beginLine && left.endColumn + 1 == right.beginColumn;
  }

  private void countColumnsInCodePoints() {
    int line = 0;
    int surplus = 0;
    for (Token token : tokens) {
      surplus = token.beginLine == line ? surplus : 0;
      token.beginColumn -= surplus;
      String lastLine = token.image.substring(token.image.lastIndexOf('\n') + 1);
      surplus = token.endLine == token.beginLine ? surplus : 0;
      surplus += lastLine.length() - lastLine.codePointCount(0, lastLine.length());
      token.endColumn -= surplus;
      line = token.endLine;
    }
  }

  private void placeEndAfterLastToken() {
    Token end = token(size());
    end.beginLine = size() == 0 ? 1 : token(size() - 1).endLine;
    end.beginColumn = size() == 0 ? 1 : token(size() - 1).endColumn + 1;
    end.endLine = end.beginLine;
    end.endColumn = end.beginColumn;
  }

  /** The text for the lexer, with a tab as one column. */
  private static final class Characters extends SimpleCharStream {
    Characters(String sql) {
      super(new StringReader(sql), 1, 1, sql.length() + 1);
      setTabSize(1);
    }
  }
}
