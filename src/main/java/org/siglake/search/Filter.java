package org.siglake.search;

import java.util.List;
import java.util.stream.Stream;

/** A condition on a row, which is true or false and never unknown. Any front end may build one. */
public sealed interface Filter {
  static Filter everyRow() {
    return new All(List.of());
  }

  /** With no parts, every row. */
  record All(List<Filter> parts) implements Filter {}

  record Any(List<Filter> parts) implements Filter {}

  /** The rows that lack a field are among those that do not match a term on it. */
  record Not(Filter part) implements Filter {}

  record Term(Target target, ValueTest test) implements Filter {}

  /**
   * Syntax that may as well be a piece of a pasted line, so that the rows whose text has it match
   * too.
   *
   * @param verbatim whether its punctuation must be in the text as well as its words
   */
  record OrPasted(Filter syntax, String text, boolean verbatim) implements Filter {}

  default boolean hasNegation() {
    return nodes().anyMatch(Not.class::isInstance);
  }

  /** Whether some term names a field, or any field. */
  default boolean looksBeyondText() {
    return terms().stream().anyMatch(term -> !(term.target() instanceof Target.Text));
  }

  default List<Term> terms() {
    return nodes().filter(Term.class::isInstance).map(Term.class::cast).toList();
  }

  private Stream<Filter> nodes() {
    List<Filter> parts = List.of();
    if (this instanceof All all) {
      parts = all.parts();
    } else if (this instanceof Any any) {
      parts = any.parts();
    } else if (this instanceof Not not) {
      parts = List.of(not.part());
    } else if (this instanceof OrPasted either) {
      parts = List.of(either.syntax());
    }
    return Stream.concat(Stream.of(this), parts.stream().flatMap(Filter::nodes));
  }
}
