package org.siglake.http;

import org.siglake.errors.SiglakeException;

/** The {@code limit} parameter of a route that lists things. */
public final class LimitParameter {
  private static final int MAX = 10_000;

  private LimitParameter() {}

  public static int parse(String text) {
    if (!text.matches("[1-9][0-9]{0,4}") || Integer.parseInt(text) > MAX) {
      throw SiglakeException.invalid(
          "limit is \"%s\", but must be a whole number from 1 to %d.", text, MAX);
    }
    return Integer.parseInt(text);
  }
}
