package org.siglake.search;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;

/** The text of a search, and how far it has been read. Not thread-safe. */
final class SearchText {
  private final String text;
  private int at;

  SearchText(String text) {
    this.text = text;
  }

  int at() {
    return at;
  }

  void moveTo(int position) {
    at = position;
  }

  boolean hasMore() {
    return at < text.length();
  }

  /** What has been read from a position on. */
  String since(int start) {
    return text.substring(start, at);
  }

  boolean sees(Pattern pattern) {
    return peek(pattern) != null;
  }

  @Nullable Matcher peek(Pattern pattern) {
    Matcher matcher = pattern.matcher(text).region(at, text.length()).useTransparentBounds(true);
    return matcher.lookingAt() ? matcher : null;
  }

  /** Moves past a match, if there is one here. */
  @Nullable Matcher take(Pattern pattern) {
    Matcher matcher = peek(pattern);
    if (matcher != null) {
      at = matcher.end();
    }
    return matcher;
  }

  boolean skip(Pattern pattern) {
    return take(pattern) != null;
  }

  SiglakeException error(int position, String problem) {
    return SiglakeException.invalid(
        "Cannot read the search at its character %d: %s. To find the text itself, quote it: put it"
            + " in double quotes, with a \\ before each \" and \\ in it.",
        text.codePointCount(0, position) + 1, problem);
  }
}
