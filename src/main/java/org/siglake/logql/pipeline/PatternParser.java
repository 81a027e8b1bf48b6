package org.siglake.logql.pipeline;

import com.google.common.base.Splitter;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.siglake.errors.SiglakeException;
import org.siglake.logql.text.GoStrings;
import org.siglake.logql.text.Regexes;

/**
 * The parser {@code pattern}: text with holes, such as {@code <ip> - <_>}.
 *
 * @param literals the text before each hole, and that after the last
 */
public record PatternParser(List<String> literals, List<String> holes) implements Parser {
  private static final String UNNAMED = "_";
  private static final Pattern HOLE = Pattern.compile("<([A-Za-z_]\\w*+)>");

  public static PatternParser of(String pattern) {
    PatternParser parser = split(pattern);
    if (parser.names().isEmpty()) {
      throw SiglakeException.invalid("The parser pattern needs a named capture, such as <status>.");
    }
    if (parser.names().size() + Collections.frequency(parser.holes, UNNAMED)
        < parser.holes.size()) {
      throw SiglakeException.invalid(
          "The pattern %s has two captures of one name.", GoStrings.quote(pattern));
    }
    return parser;
  }

  /** What the filter {@code |>} looks for: the whole line, with something in each hole. */
  public static LineFilter.Needle needle(String pattern) {
    PatternParser parts = split(pattern);
    if (!parts.names().isEmpty()) {
      throw SiglakeException.invalid(
          "The pattern of a line filter can have only <_>, and no named capture.");
    }
    return new LineFilter.Regex(
        Regexes.compile(
            parts.literals.stream()
                .map(com.google.re2j.Pattern::quote)
                .collect(Collectors.joining(".+", "(?s)^", "$"))));
  }

  private static PatternParser split(String pattern) {
    List<String> literals = Splitter.on(HOLE).splitToList(pattern);
    if (literals.size() > 2 && literals.subList(1, literals.size() - 1).contains("")) {
      throw SiglakeException.invalid(
          "The pattern %s has two captures with no text between them.", GoStrings.quote(pattern));
    }
    return new PatternParser(
        literals, HOLE.matcher(pattern).results().map(hole -> hole.group(1)).toList());
  }

  /** A hole whose following text does not come takes the rest of the line. */
  @Override
  public void parse(Entry entry) {
    String line = entry.line();
    int at = !line.isEmpty() && line.startsWith(literals.get(0)) ? literals.get(0).length() : -1;
    for (int hole = 0; at >= 0 && hole < holes.size(); hole++) {
      String after = literals.get(hole + 1);
      int end = after.isEmpty() ? -1 : line.indexOf(after, at);
      if (!holes.get(hole).equals(UNNAMED)) {
        entry.extract(holes.get(hole), line.substring(at, end < 0 ? line.length() : end));
      }
      at = end < 0 ? end : end + after.length();
    }
  }

  @Override
  public Set<String> names() {
    return holes.stream().filter(name -> !name.equals(UNNAMED)).collect(Collectors.toSet());
  }
}
