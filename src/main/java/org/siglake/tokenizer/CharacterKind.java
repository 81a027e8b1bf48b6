package org.siglake.tokenizer;

import java.lang.Character.UnicodeScript;
import java.text.Normalizer;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The part that a character has in a token. */
public enum CharacterKind {
  SEPARATOR,
  /** A run of these is a token. */
  LETTER_OR_DIGIT,
  /** Of a script that puts no reliable spaces between words. Each is a token. */
  UNSPACED,
  /** An accent, a vowel sign or a tone. It goes with the character before it. */
  MARK;

  private static final Set<UnicodeScript> CJK =
      EnumSet.of(
          UnicodeScript.HAN, UnicodeScript.HIRAGANA, UnicodeScript.KATAKANA, UnicodeScript.HANGUL);
  private static final Set<UnicodeScript> SOUTH_EAST_ASIAN =
      EnumSet.of(UnicodeScript.THAI, UnicodeScript.LAO, UnicodeScript.KHMER, UnicodeScript.MYANMAR);

  /** Letters of Japanese words that Unicode assigns to no one script. */
  private static final String KANA_MARKS = "ーｰﾞﾟ〆";

  private static final int FIRST_MARK = 0x300;
  private static final int FIRST_JOINING_JAMO = 0x1161;
  private static final int LAST_JOINING_JAMO = 0x11c2;

  private record Traits(CharacterKind kind, CharacterKind literal, boolean plain) {}

  /** Filled as characters are met. Threads that race store equal values. */
  private static final Traits[] KNOWN = new Traits[Character.MIN_SUPPLEMENTARY_CODE_POINT];

  private static final Traits OF_SEPARATOR = new Traits(SEPARATOR, SEPARATOR, true);
  private static final Traits OF_LETTER = new Traits(LETTER_OR_DIGIT, LETTER_OR_DIGIT, true);
  private static final Traits OF_CJK = new Traits(UNSPACED, UNSPACED, true);

  public static CharacterKind of(int codePoint) {
    return traits(codePoint).kind();
  }

  /** Its part in a {@linkplain TokenScanner#literalTokens literal token}. */
  static CharacterKind literal(int codePoint) {
    return traits(codePoint).literal();
  }

  /** Whether it has the same part in both kinds of token, and composing leaves it as it is. */
  static boolean isPlain(int codePoint) {
    return codePoint < FIRST_MARK || traits(codePoint).plain();
  }

  /**
   * What goes between the brackets of a regular expression's class. No member is ASCII punctuation.
   */
  public static String ranges(IntPredicate member) {
    BitSet members = new BitSet();
    IntStream.rangeClosed(0, Character.MAX_CODE_POINT).filter(member).forEach(members::set);
    StringBuilder ranges = new StringBuilder();
    int first = members.nextSetBit(0);
    while (first >= 0) {
      int end = members.nextClearBit(first);
      ranges.appendCodePoint(first).append('-').appendCodePoint(end - 1);
      first = members.nextSetBit(end);
    }
    return ranges.toString();
  }

  private static Traits traits(int codePoint) {
    if (codePoint >= KNOWN.length) {
      return examine(codePoint);
    }
    Traits traits = KNOWN[codePoint];
    if (traits == null) {
      traits = examine(codePoint);
      KNOWN[codePoint] = traits;
    }
    return traits;
  }

  private static Traits examine(int codePoint) {
    if (isMark(codePoint)) {
      return new Traits(MARK, SEPARATOR, false);
    }
    if (!Character.isLetterOrDigit(codePoint)) {
      return isStable(codePoint) ? OF_SEPARATOR : new Traits(SEPARATOR, SEPARATOR, false);
    }
    UnicodeScript script = UnicodeScript.of(codePoint);
    if (SOUTH_EAST_ASIAN.contains(script) && Character.isLetter(codePoint)) {
      return new Traits(UNSPACED, LETTER_OR_DIGIT, false);
    }
    Traits usual = CJK.contains(script) || KANA_MARKS.indexOf(codePoint) >= 0 ? OF_CJK : OF_LETTER;
    return isStable(codePoint) ? usual : new Traits(usual.kind(), usual.literal(), false);
  }

  /** Whether composing neither replaces it nor joins it to the letter before. */
  private static boolean isStable(int codePoint) {
    int type = Character.getType(codePoint);
    if (type == Character.UNASSIGNED || type == Character.PRIVATE_USE) {
      return true;
    }
    return (codePoint < FIRST_JOINING_JAMO || codePoint > LAST_JOINING_JAMO)
        && Normalizer.isNormalized(Character.toString(codePoint), Normalizer.Form.NFC);
  }

  /** A variation selector only picks a glyph, most often an emoji's. */
  private static boolean isMark(int codePoint) {
    int type = Character.getType(codePoint);
    if (type != Character.NON_SPACING_MARK && type != Character.COMBINING_SPACING_MARK) {
      return false;
    }
    Character.UnicodeBlock block = Character.UnicodeBlock.of(codePoint);
    return !Character.UnicodeBlock.VARIATION_SELECTORS.equals(block)
        && !Character.UnicodeBlock.VARIATION_SELECTORS_SUPPLEMENT.equals(block);
  }
}
