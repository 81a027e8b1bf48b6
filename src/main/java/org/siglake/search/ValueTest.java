package org.siglake.search;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a term asks of a value. An array passes if one of its elements does. */
public sealed interface ValueTest {
  /** The values that it names, if it has no pattern. */
  default List<String> operands() {
    if (this instanceof Range range) {
      return range.bounds().stream().map(Bound::value).toList();
    }
    return this instanceof OfOneValue one ? List.of(one.text()) : List.of();
  }

  default boolean isOfWords() {
    return this instanceof Word || this instanceof Phrase || this instanceof Prefix;
  }

  /** One that names a value, with no star. */
  sealed interface OfOneValue extends ValueTest {
    String text();
  }

  record Exists() implements ValueTest {}

  /** A phrase, except that a number is the whole value, and a day is any time on that day. */
  record Word(String text) implements OfOneValue {}

  /** Adjacent words in a field that has words, and else the whole value. */
  record Phrase(String text) implements OfOneValue {}

  /** A phrase whose last word need only begin so. */
  record Prefix(String text) implements ValueTest {}

  /** One word, in which each star stands for any characters. */
  record Wildcard(String pattern) implements ValueTest {}

  /** The whole value, in its letter case. */
  record Equals(String text) implements OfOneValue {}

  /** As {@link Equals}, with stars. */
  record Like(String pattern) implements ValueTest {}

  /** These very characters, anywhere in the value. */
  record Contains(String text) implements ValueTest {}

  /** The value has an address within a network. */
  record InNetwork(Network network) implements ValueTest {}

  /** Of numbers, times or text, as the field and the bounds are. One end at most is open. */
  record Range(@Nullable Bound lower, @Nullable Bound upper) implements ValueTest {
    public List<Bound> bounds() {
      return Stream.of(lower, upper).filter(Objects::nonNull).toList();
    }
  }

  /** One end of a {@link Range}. */
  record Bound(String value, boolean inclusive) {}
}
