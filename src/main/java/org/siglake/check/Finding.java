package org.siglake.check;

import java.util.Locale;

/**
 * Something about one file that an operator should know.
 *
 * @param text what is wrong, and what to do
 */
public record Finding(Severity severity, String file, String text) {

  /** Whether anything needs doing. */
  public enum Severity {
    PROBLEM,
    NOTE
  }

  static Finding problem(Object file, String fault, String remedy) {
    return new Finding(Severity.PROBLEM, file.toString(), fault + ". " + remedy);
  }

  static Finding note(Object file, String fact, String meaning) {
    return new Finding(Severity.NOTE, file.toString(), fact + ". " + meaning);
  }

  @Override
  public String toString() {
    return severity.name().toLowerCase(Locale.ROOT) + ": " + file + ": " + text;
  }
}
