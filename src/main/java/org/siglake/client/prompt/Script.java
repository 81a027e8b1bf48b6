package org.siglake.client.prompt;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Text split into statements at its semicolons. A command starts with a backslash, and ends with
 * its line too. As in psql, {@code \watch} may stand for a semicolon.
 *
 * @param statements without their semicolons; comments alone make none
 * @param complete false if the last statement has not ended
 * @param openQuote where the quote or the comment that is still open begins, or -1
 */
record Script(List<String> statements, boolean complete, int openQuote) {
  private static final Pattern TOKEN =
      Pattern.compile(
          """
          (?<comment>--.*+|/\\*(?s:.*?)\\*/)
          | [eE]'(?:[^'\\\\]++|\\\\(?s:.)|'')*+' | '[^']*+' | "[^"]*+"
          | (?<open>[eE]?'|"|/\\*)
          | \\w++ | \\S
          """,
          Pattern.COMMENTS);
  private static final Pattern COMMAND = Pattern.compile("\\\\[^;\\r\\n]*+");

  static Script of(String text) {
    List<String> statements = new ArrayList<>();
    Matcher token = TOKEN.matcher(text);
    int start = -1;
    for (int at = 0; token.find(at); ) {
      at = token.end();
      if (token.group("open") != null) {
        statements.add(text.substring(start < 0 ? token.start() : start));
        return new Script(statements, false, token.start());
      }
      Matcher command = COMMAND.matcher(text).region(token.start(), text.length());
      if (command.lookingAt() && (start < 0 || command.group().startsWith("\\watch"))) {
        if (start >= 0) {
          statements.add(text.substring(start, token.start()));
          start = -1;
        }
        statements.add(command.group().strip());
        at = command.end();
      } else if (token.group().equals(";")) {
        if (start >= 0) {
          statements.add(text.substring(start, token.start()));
        }
        start = -1;
      } else if (start < 0 && token.group("comment") == null) {
        // With its indentation, so that the columns in an error are those that were typed.
        start = text.substring(0, token.start()).isBlank() ? 0 : token.start();
      }
    }
    if (start >= 0) {
      statements.add(text.substring(start));
    }
    return new Script(statements, start < 0, -1);
  }
}
