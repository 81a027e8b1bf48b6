package org.siglake.client.input;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Splits text into lines and skips the blank ones. Not thread-safe. */
final class LineReader implements LineSource {
  /** What files that were joined, or truncated under their writer, have before a line. */
  private static final CharMatcher DEBRIS = CharMatcher.anyOf("\ufeff\0");

  private static final Pattern WIDE = Pattern.compile("([ -~]\\x00){8}");
  private static final CharMatcher RETURNS = CharMatcher.is('\r');

  private final TextReader text;
  private final char terminator;
  private final char[] buffer = new char[64 << 10];
  private final StringBuilder line = new StringBuilder();
  private String block = "";
  private int start;
  private long number;

  LineReader(TextReader text, char terminator) {
    this.text = text;
    this.terminator = terminator;
  }

  @Override
  public @Nullable Line next() throws IOException {
    while (readLine()) {
      number++;
      String read = RETURNS.trimTrailingFrom(line.toString());
      if (read.indexOf(0) >= 0 && WIDE.matcher(read).find()) {
        return Line.refused(number, "It is in UTF-16, and the start of the file is not.");
      }
      if (!read.isBlank()) {
        return Line.of(number, read, Line.Envelope.NONE);
      }
    }
    return null;
  }

  /** Of a line that is too long it keeps only enough to show that. */
  private boolean readLine() throws IOException {
    line.setLength(0);
    while (start < block.length() || fill()) {
      int end = block.indexOf('\n', start);
      String piece = block.substring(start, end < 0 ? block.length() : end);
      start += piece.length() + 1;
      if (line.length() <= Line.MAX_CHARS) {
        line.append(line.isEmpty() ? DEBRIS.trimLeadingFrom(piece) : piece);
      }
      if (end >= 0) {
        return true;
      }
    }
    return !line.isEmpty();
  }

  private boolean fill() throws IOException {
    text.startRow();
    int count = text.read(buffer);
    block = new String(buffer, 0, Math.max(0, count)).replace(terminator, '\n');
    start = 0;
    return count >= 0;
  }
}
