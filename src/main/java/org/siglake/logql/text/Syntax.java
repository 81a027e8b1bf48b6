package org.siglake.logql.text;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.function.Function;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.InputMismatchException;
import org.antlr.v4.runtime.Lexer;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.tree.ErrorNode;
import org.antlr.v4.runtime.tree.ParseTreeListener;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;

/** Makes a generated parser stop at its first fault, and before it runs out of stack. */
public final class Syntax {
  /** Each operator of a chain counts. */
  public static final int MAX_DEPTH = 200;

  private static final int MAX_TOKENS = 10_000;
  private static final int MAX_EXPECTED = 4;
  private static final int QUOTED_CHARS = 40;

  private Syntax() {}

  public static <P extends Parser> P parser(Lexer lexer, Function<TokenStream, P> create) {
    Refusal refusal = new Refusal();
    lexer.removeErrorListeners();
    lexer.addErrorListener(refusal);
    CommonTokenStream tokens = new CommonTokenStream(lexer);
    tokens.fill();
    requireShallow(tokens.getTokens());
    P parser = create.apply(tokens);
    parser.removeErrorListeners();
    parser.addErrorListener(refusal);
    parser.addParseListener(new Depth());
    return parser;
  }

  public static SiglakeException faultAt(Token token, String message) {
    return SiglakeException.invalidAt(
        new SiglakeException.Place(token.getLine(), token.getCharPositionInLine() + 1), message);
  }

  public static SiglakeException tooDeep(Token token) {
    return faultAt(token, "It nests more than %s levels deep.".formatted(MAX_DEPTH));
  }

  public static String string(TerminalNode literal) {
    return GoStrings.unquote(literal.getText())
        .orElseThrow(
            () ->
                faultAt(
                    literal.getSymbol(),
                    "The string has an unknown escape. Write \\\\ for a backslash, or put the string in backticks."));
  }

  /** The parser looks ahead through brackets before it enters them. */
  private static void requireShallow(List<Token> tokens) {
    if (tokens.size() > MAX_TOKENS) {
      throw faultAt(tokens.get(MAX_TOKENS), "It has more than %s tokens.".formatted(MAX_TOKENS));
    }
    int depth = 0;
    for (Token token : tokens) {
      depth += token.getText().equals("(") ? 1 : token.getText().startsWith(")") ? -1 : 0;
      if (depth > MAX_DEPTH) {
        throw tooDeep(token);
      }
    }
  }

  private static final class Refusal extends BaseErrorListener {
    @Override
    public void syntaxError(
        Recognizer<?, ?> recognizer,
        @Nullable Object symbol,
        int line,
        int column,
        String message,
        @Nullable RecognitionException cause) {
      String problem;
      if (symbol instanceof Token token) {
        problem =
            (token.getType() == Token.EOF
                    ? "It ends too early."
                    : "Unexpected %s.".formatted(excerpt(token.getText())))
                + (cause == null || cause instanceof InputMismatchException
                    ? expected((Parser) recognizer)
                    : "");
      } else {
        String text = message.substring(message.indexOf('\'') + 1, message.length() - 1);
        problem =
            text.startsWith("\"") || text.startsWith("`")
                ? "The string is not closed."
                : "Unexpected %s.".formatted(excerpt(text))
                    + (text.matches("\\.\\w") ? " The name of a label has _ for each dot." : "");
      }
      throw SiglakeException.invalidAt(new SiglakeException.Place(line, column + 1), problem);
    }

    private static String expected(Parser parser) {
      List<String> names =
          parser.getExpectedTokens().toList().stream()
              .map(
                  type ->
                      type == Token.EOF
                          ? "the end"
                          : parser
                              .getVocabulary()
                              .getDisplayName(type)
                              .replace("STRING", "a string in quotes")
                              .replace("QUANTITY", "a duration"))
              .toList();
      return names.size() > MAX_EXPECTED ? "" : " Expected " + String.join(" or ", names) + ".";
    }

    private static String excerpt(String text) {
      return GoStrings.quote(Ascii.truncate(text, QUOTED_CHARS, "..."));
    }
  }

  private static final class Depth implements ParseTreeListener {
    private int depth;

    @Override
    public void enterEveryRule(ParserRuleContext rule) {
      if (++depth > MAX_DEPTH) {
        throw tooDeep(rule.getStart());
      }
    }

    @Override
    public void exitEveryRule(ParserRuleContext rule) {
      depth--;
    }

    @Override
    public void visitTerminal(TerminalNode node) {}

    @Override
    public void visitErrorNode(ErrorNode node) {}
  }
}
