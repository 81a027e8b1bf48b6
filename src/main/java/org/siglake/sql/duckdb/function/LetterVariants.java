package org.siglake.sql.duckdb.function;

import java.text.Normalizer;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.siglake.tokenizer.Tokenizer;

/** Which letters differ only in their case and in what is composed into them. Immutable. */
final class LetterVariants {
  /** For each small letter without accents, the other letters that are made from it. */
  private static final Map<Integer, StringBuilder> VARIANTS = variants();

  private LetterVariants() {}

  /** A class of a regular expression. */
  static String withTheBaseOf(int letter) {
    int base = base(decomposed(Character.toString(letter)), 0);
    return "[" + Character.toString(base) + VARIANTS.getOrDefault(base, new StringBuilder()) + "]";
  }

  /** All letters are decomposed as one text, since each call of the normalizer costs much. */
  private static Map<Integer, StringBuilder> variants() {
    int[] letters =
        IntStream.rangeClosed(0, Character.MAX_CODE_POINT).filter(Character::isLetter).toArray();
    StringBuilder lines = new StringBuilder();
    IntStream.of(letters).forEach(letter -> lines.appendCodePoint(letter).append('\n'));
    String decomposed = decomposed(lines);
    Map<Integer, StringBuilder> variants = new HashMap<>();
    int line = 0;
    for (int letter : letters) {
      int base = base(decomposed, line);
      if (base != letter) {
        variants.computeIfAbsent(base, unused -> new StringBuilder()).appendCodePoint(letter);
      }
      line = decomposed.indexOf('\n', line) + 1;
    }
    return variants;
  }

  private static String decomposed(CharSequence text) {
    return Normalizer.normalize(text, Normalizer.Form.NFD);
  }

  private static int base(String decomposed, int at) {
    return Tokenizer.lowerCase(decomposed.codePointAt(at));
  }
}
