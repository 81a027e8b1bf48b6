package org.siglake.patterns;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A line as its words, and the frame that they stand in.
 *
 * @param frame the punctuation and the keys before each word, and after the last
 * @param words in which numbers and ids are {@link #HOLE}s already
 * @param wide the holes that are more than a word: a date with spaces, or the rest of a long line
 */
record Tokens(List<String> frame, List<String> words, BitSet wide) {
  static final String HOLE = "<_>";

  /** The rest of a longer line is one hole. */
  static final int MAX_CHARS = 2000;

  private static final int MAX_WORDS = 100;
  private static final String MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)";
  private static final String LETTER = "[^\\s=,:;\"'()\\[\\]{}|/\\\\?&\\x1b]";

  /** A date with names or a time, which are one word, or any other run without punctuation. */
  private static final Pattern WORD =
      Pattern.compile(
          "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?(?:%s ++\\d++|\\d++[ /]%1$s[ /]\\d++)(?:[ :]\\d[\\d:.]*+)?|\\d[\\dT.-]*+(?:[:,/]\\d[\\d.]*+)++%2$s*+|%2$s++"
              .formatted(MONTH, LETTER));

  /** A word with one digit, such as {@code ssh2}, is more often a name than a number. */
  private static final Pattern VARIABLE =
      Pattern.compile("^[-+#$]?\\d|\\d\\D*+\\d|[-_.]\\d|^[a-f\\d]{8,}+$|<.*>|<$");

  private static final Pattern AFTER_KEY = Pattern.compile("=|\\\\?\":");

  static Tokens of(String line) {
    List<String> frame = new ArrayList<>();
    List<String> words = new ArrayList<>();
    BitSet wide = new BitSet();
    int at = 0;
    for (Matcher word = WORD.matcher(line); word.find(); ) {
      boolean rest = words.size() == MAX_WORDS || word.end() >= MAX_CHARS;
      boolean variable = rest || VARIABLE.matcher(word.group()).find();
      if (variable || !AFTER_KEY.matcher(line).region(word.end(), line.length()).lookingAt()) {
        frame.add(line.substring(at, word.start()));
        wide.set(words.size(), rest || word.group().contains(" "));
        words.add(variable ? HOLE : word.group());
        at = rest ? line.length() : word.end();
      }
      if (rest) {
        break;
      }
    }
    if (at < line.length() && line.length() >= MAX_CHARS) {
      // It was cut within punctuation, or within a key.
      frame.add("");
      wide.set(words.size());
      words.add(HOLE);
      at = line.length();
    }
    frame.add(line.substring(at));
    return new Tokens(frame, words, wide);
  }
}
