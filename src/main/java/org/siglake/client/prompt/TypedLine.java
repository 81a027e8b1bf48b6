package org.siglake.client.prompt;

import java.util.List;
import java.util.Locale;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.Parser.ParseContext;

/**
 * What has been typed at the prompt, and the word before the cursor.
 *
 * @param start where that word begins, its opening quote included
 */
record TypedLine(String line, int cursor, int start) implements CompletingParsedLine {
  /** As JLine's parser: Enter goes on to another line until the statement has ended. */
  static TypedLine parse(String line, int cursor, ParseContext context) {
    if (context == ParseContext.ACCEPT_LINE && !Script.of(line).complete()) {
      throw new EOFError(-1, -1, "The statement has not ended");
    }
    int quote = Script.of(line.substring(0, cursor)).openQuote();
    if (quote >= 0) {
      return new TypedLine(line, cursor, quote);
    }
    int start = cursor;
    while (start > 0 && isPartOfWord(line.charAt(start - 1))) {
      start--;
    }
    return new TypedLine(line, cursor, start);
  }

  private static boolean isPartOfWord(char c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '\\';
  }

  /** The text before the word. */
  String before() {
    return line.substring(0, start);
  }

  boolean isQuoted() {
    return start < cursor && line.charAt(start) == '"';
  }

  @Override
  public String word() {
    return line.substring(isQuoted() ? start + 1 : start, cursor);
  }

  /** Quotes a name that needs it. Keywords are offered in capitals, and need none. */
  @Override
  public CharSequence escape(CharSequence candidate, boolean complete) {
    String word = candidate.toString();
    String capitals = word.toUpperCase(Locale.ROOT);
    boolean reserved = complete && !word.equals(capitals) && Vocabulary.KEYWORDS.contains(capitals);
    boolean plain = word.matches("\\\\.*|([A-Za-z_]\\w*\\(?)?");
    return plain && !reserved && !isQuoted() ? word : "\"" + word + (complete ? "\"" : "");
  }

  @Override
  public int wordCursor() {
    return word().length();
  }

  @Override
  public int wordIndex() {
    return 0;
  }

  @Override
  public List<String> words() {
    return List.of(word());
  }

  @Override
  public int rawWordCursor() {
    return cursor - start;
  }

  @Override
  public int rawWordLength() {
    return cursor - start;
  }
}
