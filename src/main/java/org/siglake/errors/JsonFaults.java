package org.siglake.errors;

import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;

/** Says what is wrong with JSON that does not parse. */
public final class JsonFaults {
  /** From here on Jackson describes its own state and settings, which no sender can change. */
  private static final Pattern INTERNALS =
      Pattern.compile(
          "(?s)(: enable `|: maybe a | \\((for|not recognized|start marker) ).*| \\(code [^)]*\\)");

  private JsonFaults() {}

  public static String reason(JacksonException e) {
    return e instanceof UnexpectedEndOfInputException
        ? "it is cut short"
        : INTERNALS.matcher(e.getOriginalMessage()).replaceAll("");
  }
}
