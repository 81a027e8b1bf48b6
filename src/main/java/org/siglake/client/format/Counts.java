package org.siglake.client.format;

import java.util.Locale;

/** Numbers in messages. */
public final class Counts {
  private Counts() {}

  /** For example {@code 1 row} or {@code 2,000 rows}. */
  public static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }
}
