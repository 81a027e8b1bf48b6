package org.siglake.sql.tree;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.babel.Token;
import org.siglake.errors.SiglakeException;

/** Errors that point at a place in the caller's SQL. */
public final class SqlErrors {
  private SqlErrors() {}

  public static SiglakeException at(SqlNode node, String message) {
    return at(node.getParserPosition(), message);
  }

  @FormatMethod
  public static SiglakeException at(SqlNode node, String format, Object... values) {
    return at(node, String.format(Locale.ROOT, format, values));
  }

  public static SiglakeException at(SqlParserPos position, String message) {
    if (position.getLineNum() < 1) {
      return SiglakeException.invalid(message);
    }
    return SiglakeException.invalidAt(
        new SiglakeException.Place(position.getLineNum(), position.getColumnNum()), message);
  }

  public static SiglakeException at(Token token, String message) {
    return at(new SqlParserPos(token.beginLine, token.beginColumn), message);
  }

  public static SiglakeException tooComplex() {
    return SiglakeException.invalid(
        "The query is too complex. Nest less, and name repeated parts in a WITH clause.");
  }

  /** A sentence that offers the known name most like a misspelt one, or "" if none is close. */
  public static String suggestion(String name, Collection<String> known) {
    Set<String> wanted = letterPairs(name);
    return known.stream()
        .filter(candidate -> likeness(wanted, candidate) >= 0.5)
        .max(Comparator.comparingDouble(candidate -> likeness(wanted, candidate)))
        .map(" Did you mean \"%s\"?"::formatted)
        .orElse("");
  }

  /** Dice's coefficient: 0 for no pair of letters in common, 1 for all. */
  private static double likeness(Set<String> wanted, String candidate) {
    Set<String> pairs = letterPairs(candidate);
    return 2.0 * pairs.stream().filter(wanted::contains).count() / (wanted.size() + pairs.size());
  }

  private static Set<String> letterPairs(String name) {
    String padded = " " + name.toLowerCase(Locale.ROOT) + " ";
    return IntStream.range(0, padded.length() - 1)
        .mapToObj(i -> padded.substring(i, i + 2))
        .collect(Collectors.toSet());
  }
}
