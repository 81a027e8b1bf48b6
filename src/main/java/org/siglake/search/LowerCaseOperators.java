package org.siglake.search;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.siglake.search.Token.Kind;

/**
 * Tells which of {@code and}, {@code or} and {@code not} are operators, and which are words. They
 * are operators beside a term on a field that the table has, or beside brackets around such terms.
 */
record LowerCaseOperators(List<Token> tokens, SearchContext context) {
  /** Looking further past other operators could only make a long search slow. */
  private static final int REACH = 3;

  /** Replaces those that are words. */
  static void resolve(List<Token> tokens, SearchContext context) {
    LowerCaseOperators operators = new LowerCaseOperators(tokens, context);
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.get(i).isLowerCaseOperator() && !operators.isOperator(i)) {
        if (operators.hasOperands(i)) {
          context.doubt(
              "\"%s\" is a word here. Write %s for the operator, and else quote the words."
                  .formatted(
                      tokens.get(i).kind().name().toLowerCase(Locale.ROOT), tokens.get(i).kind()));
        }
        tokens.set(i, tokens.get(i).asWord());
      }
    }
  }

  private boolean isOperator(int index) {
    return hasOperands(index) && (isOnFields(index, -1) || isOnFields(index, 1));
  }

  private boolean hasOperands(int index) {
    Kind before = index == 0 ? Kind.OPEN : tokens.get(index - 1).kind();
    Token after = tokens.get(index + 1);
    return (tokens.get(index).kind() == Kind.NOT || before == Kind.TERM || before == Kind.CLOSE)
        && (after.isLowerCaseOperator()
            || Set.of(Kind.TERM, Kind.OPEN, Kind.NOT).contains(after.kind()));
  }

  /** Whether the nearest operand in a direction has no term but on fields of the table. */
  private boolean isOnFields(int index, int step) {
    int at = index + step;
    while (at >= 0 && tokens.get(at).isOperator() && Math.abs(at - index) < REACH) {
      at += step;
    }
    Kind inwards = step > 0 ? Kind.OPEN : Kind.CLOSE;
    for (int depth = 0; at >= 0; at += step) {
      Token token = tokens.get(at);
      if (token.kind() == inwards) {
        depth++;
      } else if (token.kind() == Kind.TERM
          ? !isOnField(token)
          : depth == 0 || token.kind() == Kind.END) {
        return false;
      } else if (token.kind() == Kind.OPEN || token.kind() == Kind.CLOSE) {
        depth--;
      }
      if (depth == 0) {
        return true;
      }
    }
    return false;
  }

  /** Only syntax can name any field, or ask whether one exists. */
  private boolean isOnField(Token token) {
    return token.field() == null
        ? requireNonNull(token.term()).looksBeyondText()
        : context.hasField(token.field());
  }
}
