package org.siglake.sql.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.CASE;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.COMMA;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.END;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.EOF;
import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.SEMICOLON;

import java.io.StringReader;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.babel.SimpleCharStream;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImpl;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImplTokenManager;
import org.apache.calcite.sql.parser.babel.Token;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.sql.tree.SqlErrors;
import org.springframework.util.unit.DataSize;
import tools.jackson.databind.JsonNode;

/** Parses one statement, and refuses all that is not a read. Thread-safe. */
public record StatementParser(DataSize maxSize, int maxDepth) {
  private static final SqlParser.Config CONFIG =
      SqlParser.config()
          .withUnquotedCasing(Casing.UNCHANGED)
          .withIdentifierMaxLength(1024)
          .withConformance(new Conformance());

  private static final int MAX_CHAIN_TOKENS = 20_000;

  /** Parses a statement in which {@code now()} is the given time. */
  public ParsedStatement parse(String sql, List<JsonNode> parameters, Instant now) {
    checkSize(sql);
    SqlText text = new SqlText(sql);
    int end = endOfStatement(text);
    SqlText bound = Parameters.bind(text, end, parameters, maxSize.toBytes());
    switch (text.word(0)) {
      case "select", "with", "values", "(" -> {
        return select(text, bound, now);
      }
      case "show" -> {
        if (end != 2 || !text.word(1).equals("tables")) {
          throw SqlErrors.at(text.token(1), "The only SHOW statement is SHOW TABLES.");
        }
        return new ParsedStatement.ShowTables();
      }
      case "describe", "desc" -> {
        return describe(text, end);
      }
      case "explain" ->
          throw SqlErrors.at(
              text.token(0),
              "EXPLAIN is not supported. The cost and stats in a query's answer tell what it read.");
      default ->
          throw SqlErrors.at(
              text.token(0),
              "Only reads are allowed: a statement starts with SELECT, WITH, VALUES, SHOW TABLES"
                  + (" or DESCRIBE, not with " + name(text.token(0)) + "."));
    }
  }

  /** Parses a condition on one row, as after WHERE, into {@code SELECT 1 FROM t WHERE it}. */
  public ParsedStatement.Select parseCondition(String condition, Instant now) {
    RowPredicate.requireEnclosed(condition);
    SqlText text = new SqlText(condition).enclosedBy("SELECT 1 FROM t WHERE (");
    return select(text, Parameters.bind(text, text.size(), List.of(), maxSize.toBytes()), now);
  }

  private ParsedStatement.Select select(SqlText text, SqlText bound, Instant now) {
    checkNesting(bound);
    checkChains(text);
    SqlNode tree = parseTree(text, TokenRewriter.rewrite(bound));
    return new ParsedStatement.Select(new Normalizer(text, now, maxDepth).query(tree), text, now);
  }

  private void checkSize(String sql) {
    if (sql.length() > maxSize.toBytes() || sql.getBytes(UTF_8).length > maxSize.toBytes()) {
      throw ErrorCode.TOO_LARGE.error(
          "The SQL text is longer than the limit of %s bytes.", maxSize.toBytes());
    }
  }

  private static int endOfStatement(SqlText text) {
    int end = 0;
    while (end < text.size() && text.token(end).kind != SEMICOLON) {
      end++;
    }
    for (int i = end; i < text.size(); i++) {
      if (text.token(i).kind != SEMICOLON) {
        throw SqlErrors.at(text.token(i), "Send one statement at a time.");
      }
    }
    if (end == 0) {
      throw SqlErrors.at(text.token(0), "The query is empty.");
    }
    return end;
  }

  /** Runs before the parser, which would recurse as deeply as the text nests. */
  private void checkNesting(SqlText text) {
    int depth = 0;
    for (int i = 0; i < text.size(); i++) {
      Token token = text.token(i);
      depth += token.kind == CASE ? 1 : token.kind == END ? -1 : SqlText.bracket(token);
      if (depth > maxDepth) {
        throw SqlErrors.at(token, Normalizer.tooDeep(maxDepth));
      }
    }
  }

  /** The parser's time grows with the square of the operators in one unbracketed expression. */
  private static void checkChains(SqlText text) {
    Deque<Integer> outerLengths = new ArrayDeque<>();
    int length = 0;
    for (int i = 0; i < text.size(); i++) {
      Token token = text.token(i);
      if (SqlText.bracket(token) > 0) {
        outerLengths.push(length);
        length = 0;
      } else if (SqlText.bracket(token) < 0 && !outerLengths.isEmpty()) {
        length = outerLengths.pop();
      } else if (token.kind == COMMA) {
        length = 0;
      }
      if (++length > MAX_CHAIN_TOKENS) {
        throw SqlErrors.at(
            token,
            "This expression is longer than the limit of "
                + MAX_CHAIN_TOKENS
                + " tokens. Use IN in place of a long chain of ORs.");
      }
    }
  }

  private static ParsedStatement describe(SqlText text, int end) {
    Token table = text.token(1);
    if (end != 2) {
      throw SqlErrors.at(
          table, "DESCRIBE takes one table name, in double quotes if it has a hyphen.");
    }
    SqlParserPos position = new SqlParserPos(table.beginLine, table.beginColumn);
    return new ParsedStatement.Describe(
        new SqlIdentifier(table.image.replaceAll("^\"|\"$", ""), position));
  }

  private static SqlNode parseTree(SqlText text, List<Token> tokens) {
    SqlBabelParserImpl parser = new SqlBabelParserImpl(new StringReader(""));
    parser.ReInit(new Replay(tokens));
    try {
      return SqlParser.create("", CONFIG.withParserFactory(reader -> parser)).parseQuery();
    } catch (SqlParseException e) {
      if (e.getCause() instanceof StackOverflowError overflow) {
        throw overflow;
      }
      throw syntaxError(text, tokens, e);
    }
  }

  private static SiglakeException syntaxError(
      SqlText text, List<Token> tokens, SqlParseException e) {
    SqlParserPos position = requireNonNullElse(e.getPos(), new SqlParserPos(1, 1));
    int index = text.indexAt(position.getLineNum(), position.getColumnNum());
    if (e.getExpectedTokenSequences() == null) {
      return SqlErrors.at(
          text.token(index), String.valueOf(e.getMessage()).replaceFirst("(?s)\\.?(\\R.*)?$", "."));
    }
    index = offender(text, index, tokens, e);
    Token token = text.token(index);
    return SqlErrors.at(token, "Syntax error at " + name(token) + "." + hint(text, index));
  }

  /** The parser looks two tokens ahead, and blames the first even if only the second is wrong. */
  private static int offender(SqlText text, int blamed, List<Token> tokens, SqlParseException e) {
    Token place = text.token(blamed);
    int kind =
        tokens.stream()
            .filter(
                token ->
                    token.beginLine == place.beginLine && token.beginColumn == place.beginColumn)
            .findFirst()
            .orElse(place)
            .kind;
    boolean fits =
        Arrays.stream(e.getExpectedTokenSequences())
            .anyMatch(expected -> expected.length > 1 && expected[0] == kind);
    return fits ? blamed + 1 : blamed;
  }

  private static String hint(SqlText text, int index) {
    String word = text.word(index);
    if (word.equals("'") || word.equals("\"")) {
      return " This quote is never closed.";
    }
    if (word.equals("-") || word.equals("`")) {
      return " A name with a hyphen goes in double quotes, as in \"app-logs\".";
    }
    if (Keywords.isReserved(word)) {
      return " If it is meant as a name, put it in double quotes.";
    }
    return "";
  }

  private static String name(Token token) {
    if (token.image.isEmpty() || token.kind == SEMICOLON) {
      return "the end of the query";
    }
    return token.image.startsWith("\"") ? token.image : "\"" + token.image + "\"";
  }

  /** Hands the parser our tokens in place of its lexer's. */
  private static final class Replay extends SqlBabelParserImplTokenManager {
    private final Iterator<Token> tokens;

    Replay(List<Token> tokens) {
      super(new SimpleCharStream(new StringReader("")));
      this.tokens = tokens.iterator();
    }

    @Override
    public Token getNextToken() {
      return tokens.hasNext() ? tokens.next() : Token.newToken(EOF);
    }
  }
}
