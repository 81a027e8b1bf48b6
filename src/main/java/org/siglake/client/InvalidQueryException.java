package org.siglake.client;

import java.util.List;

/** The text of a statement was refused. The message may take several lines. */
public final class InvalidQueryException extends Exception {

  /** How much of a long line is shown on each side of the error. */
  private static final int CONTEXT = 60;

  public InvalidQueryException(String message) {
    super(message);
  }

  /** The line and the column count from 1. If the query has no such place, none is shown. */
  InvalidQueryException(String message, String query, int line, int column) {
    super(message + excerpt(query, line, column));
  }

  private static String excerpt(String query, int line, int column) {
    List<String> lines = query.replace('\t', ' ').lines().toList();
    if (line < 1 || line > lines.size() || column < 1) {
      return "";
    }
    String text = lines.get(line - 1);
    int at = Math.min(column - 1, text.length());
    int from = Math.max(0, at - CONTEXT);
    int to = Math.min(text.length(), at + CONTEXT);
    String before = (from > 0 ? "..." : "") + Terminal.escape(text.substring(from, at));
    String after = Terminal.escape(text.substring(at, to)) + (to < text.length() ? "..." : "");
    return "%n  %s%s%n  %s^".formatted(before, after, " ".repeat(Terminal.width(before)));
  }
}
