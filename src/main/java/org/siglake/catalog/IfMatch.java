package org.siglake.catalog;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.table.ConfigVersion;
import org.siglake.table.TableState;

/** The condition of an {@code If-Match} header, by RFC 9110. */
public final class IfMatch {
  /** That of a request without the header. */
  public static final IfMatch NONE = new IfMatch(tag -> true);

  /** One element of the list, which may be empty. A comma may stand inside a tag's quotes. */
  private static final Pattern ELEMENT =
      Pattern.compile("\\G[ \\t]*+((?:W/)?\"[\\x21\\x23-\\x7e\\x80-\\xff]*+\")?[ \\t]*+(?:,|\\z)");

  private final Predicate<String> accepts;

  private IfMatch(Predicate<String> accepts) {
    this.accepts = accepts;
  }

  /** Reads the header, whose lines must have been joined with commas. */
  static IfMatch parse(@Nullable String header) {
    if (header == null) {
      return NONE;
    }
    if (header.strip().equals("*")) {
      return new IfMatch(tag -> true);
    }
    Set<String> tags = new HashSet<>();
    Matcher element = ELEMENT.matcher(header);
    int end = 0;
    while (element.find()) {
      Optional.ofNullable(element.group(1)).ifPresent(tags::add);
      end = element.end();
    }
    if (end < header.length() || tags.isEmpty()) {
      throw SiglakeException.invalid(
          "If-Match must be * or a list of ETags, each with its double quotes, but is: " + header);
    }
    // A weak tag keeps its W/, and so never equals one of ours.
    return new IfMatch(tags::contains);
  }

  /**
   * A strong tag. Data commits leave it alone; a new config or a new table of the name does not.
   */
  static String tagOf(TableState table) {
    ConfigVersion version = table.configVersion();
    return "\"" + version.tableUuid() + "." + version.number() + "\"";
  }

  void check(TableState table) {
    if (!accepts.test(tagOf(table))) {
      throw new Failed(table);
    }
  }

  /** The index is not as the caller last saw it. */
  static final class Failed extends RuntimeException {

    private final transient TableState current;

    private Failed(TableState current) {
      this.current = current;
    }

    TableState current() {
      return current;
    }
  }
}
