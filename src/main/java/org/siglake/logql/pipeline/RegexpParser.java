package org.siglake.logql.pipeline;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.util.Set;
import org.siglake.errors.SiglakeException;
import org.siglake.logql.text.LabelNames;

/** Gives a label for each named group. */
public record RegexpParser(Pattern regex) implements Parser {
  public RegexpParser {
    if (regex.namedGroups().isEmpty()) {
      throw SiglakeException.invalid(
          "The parser regexp needs a named group, such as (?P<status>\\d+).");
    }
    for (String name : regex.namedGroups().keySet()) {
      if (!LabelNames.isValid(name)) {
        throw SiglakeException.invalid("The group \"%s\" cannot name a label.", name);
      }
    }
  }

  @Override
  public void parse(Entry entry) {
    Matcher match = regex.matcher(entry.line());
    if (match.find()) {
      names().forEach(name -> entry.extract(name, requireNonNullElse(match.group(name), "")));
    }
  }

  @Override
  public Set<String> names() {
    return regex.namedGroups().keySet();
  }
}
