package org.siglake.search;

import org.jspecify.annotations.Nullable;

/**
 * One piece of a search.
 *
 * @param term for a term, and for an operator in lower case, which may turn out to be a word
 * @param field the one that a term or a bracket belongs to
 */
record Token(Kind kind, int at, @Nullable Filter term, @Nullable String field) {
  enum Kind {
    TERM,
    AND,
    OR,
    NOT,
    OPEN,
    CLOSE,
    END
  }

  Token(Kind kind, int at) {
    this(kind, at, null, null);
  }

  boolean isOperator() {
    return kind == Kind.AND || kind == Kind.OR || kind == Kind.NOT;
  }

  boolean isLowerCaseOperator() {
    return isOperator() && term != null;
  }

  Token asWord() {
    return new Token(Kind.TERM, at, term, field);
  }
}
