package org.siglake.client.input;

/**
 * A line that is not blank, without its line ending.
 *
 * @param number as an editor counts: from 1, blank lines included
 * @param text empty if the line was too long to hold
 */
public record Line(long number, String text) {
  public static final int MAX_BYTES = 16 << 20;

  public boolean isTooLong() {
    return text.isEmpty();
  }

  public boolean isIndented() {
    return text.startsWith(" ") || text.startsWith("\t");
  }
}
