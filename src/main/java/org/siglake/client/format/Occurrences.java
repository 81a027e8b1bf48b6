package org.siglake.client.format;

import static org.siglake.client.format.Counts.count;

import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Counts the rows to which something applies, for one note about all of them. Not thread-safe. */
public final class Occurrences {
  private long rows;
  private long firstLine;

  public void add(long line) {
    firstLine = rows++ == 0 ? line : firstLine;
  }

  /** The note, if there were any rows. It gets them as in {@code 3 rows, first on line 7}. */
  public Stream<String> note(UnaryOperator<String> sentence) {
    return rows == 0
        ? Stream.empty()
        : Stream.of(
            sentence.apply("%s, first on line %s".formatted(count(rows, "row"), firstLine)));
  }
}
