package org.siglake.sql.text;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import org.siglake.tokenizer.CharacterKind;
import org.siglake.tokenizer.Tokenizer;

/**
 * A pattern in which each star stands for some text, or for none. Immutable.
 *
 * <p>It is looked for in a {@linkplain Tokenizer#fold folded} text, from the start of a token to
 * the end of one. Its punctuation must be there as it is, and its white space as any white space.
 * On a {@code raw} field it must be the whole value, in the same case.
 */
public final class Wildcard {
  /** What a star can stand for. */
  public enum Reach {
    /** A part of one token, if the pattern has only what such a token may. */
    TOKEN,
    /** Anything but white space. */
    UNBROKEN_TEXT,
    /** Anything, on a {@code raw} field. */
    VALUE
  }

  private final List<String> pieces;
  private final Reach reach;

  Wildcard(String pattern, Tokenizer tokenizer) {
    boolean raw = tokenizer == Tokenizer.RAW;
    this.pieces = Splitter.on('*').splitToList(raw ? pattern : fold(pattern));
    boolean oneToken = String.join("", pieces).codePoints().allMatch(Wildcard::isOfSpacedWord);
    this.reach = raw ? Reach.VALUE : oneToken ? Reach.TOKEN : Reach.UNBROKEN_TEXT;
  }

  /** What lies before, between and after the stars. Any of it may be empty. */
  public List<String> pieces() {
    return pieces;
  }

  public Reach reach() {
    return reach;
  }

  /**
   * Tries each stretch that a star could cover once, and takes the earliest place for each piece,
   * since a later one could only leave less room. So nothing is tried again.
   */
  boolean matches(String value) {
    String text = reach == Reach.VALUE ? value : fold(value);
    int start = 0;
    while (start <= text.length()) {
      int end = endOfStretch(text, start);
      if (startsWithin(text, start, end)) {
        return true;
      }
      start = end + (end < text.length() ? Character.charCount(text.codePointAt(end)) : 1);
    }
    return false;
  }

  private boolean startsWithin(String text, int start, int end) {
    int at = start;
    int limit = end;
    for (int i = 0; i < pieces.size(); i++) {
      while (at <= limit && !fits(i, text, at)) {
        at++;
      }
      if (at > limit) {
        return false;
      }
      at += pieces.get(i).length();
      // A piece with white space ends in a later stretch.
      limit = at > limit ? endOfStretch(text, at) : limit;
    }
    return true;
  }

  private boolean fits(int number, String text, int at) {
    String piece = pieces.get(number);
    if (piece.isEmpty()) {
      return true;
    }
    int end = at + piece.length();
    return text.startsWith(piece, at)
        && (number > 0 || isEdge(text, at, 0))
        && (number < pieces.size() - 1 || isEdge(text, end, text.length()));
  }

  /** Whether the pattern may start or end at a position, as it always may at that end of a text. */
  private boolean isEdge(String text, int at, int endOfText) {
    return at == endOfText || (reach != Reach.VALUE && !isWithinToken(text, at));
  }

  private static boolean isWithinToken(String text, int at) {
    CharacterKind before = CharacterKind.MARK;
    int back = at;
    while (back > 0 && before == CharacterKind.MARK) {
      before = CharacterKind.of(text.codePointBefore(back));
      back = text.offsetByCodePoints(back, -1);
    }
    CharacterKind next = CharacterKind.of(text.codePointAt(at));
    return before == CharacterKind.LETTER_OR_DIGIT
        ? next == before || next == CharacterKind.MARK
        : before == CharacterKind.UNSPACED && next == CharacterKind.MARK;
  }

  private int endOfStretch(String text, int start) {
    int end = reach == Reach.VALUE ? text.length() : start;
    while (end < text.length()) {
      int codePoint = text.codePointAt(end);
      if (reach == Reach.TOKEN ? !isOfSpacedWord(codePoint) : codePoint == ' ') {
        break;
      }
      end += Character.charCount(codePoint);
    }
    return end;
  }

  private static boolean isOfSpacedWord(int codePoint) {
    CharacterKind kind = CharacterKind.of(codePoint);
    return kind == CharacterKind.LETTER_OR_DIGIT || kind == CharacterKind.MARK;
  }

  private static String fold(String text) {
    return CharMatcher.whitespace().collapseFrom(Tokenizer.fold(text), ' ');
  }
}
