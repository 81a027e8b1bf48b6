package org.siglake.logql.pipeline;

import com.google.re2j.Pattern;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.siglake.logql.text.Regexes;

/**
 * A test of a label's text, in which a missing label counts as empty.
 *
 * @param regex the anchored form of the value, or null if the value is plain text
 */
public record LabelMatcher(String name, String value, @Nullable Pattern regex, boolean negated)
    implements LabelFilter {
  public static LabelMatcher of(String name, String operator, String value) {
    return new LabelMatcher(
        name,
        value,
        operator.endsWith("~") ? Regexes.anchored(value) : null,
        operator.startsWith("!"));
  }

  public boolean matches(String text) {
    return negated != (regex == null ? value.equals(text) : regex.matches(text));
  }

  public boolean isEquality() {
    return regex == null && !negated;
  }

  @Override
  public boolean process(Entry entry) {
    return matches(entry.label(name));
  }

  @Override
  public Demand reads() {
    return Demand.of(List.of(name));
  }
}
