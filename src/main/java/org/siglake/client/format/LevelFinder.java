package org.siglake.client.format;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the level in the header of a line, which ends where prose begins. Not thread-safe. */
final class LevelFinder {
  private static final int MAX_TOKENS = 12;
  private static final int MAX_WORDS = 3;

  /** Each level as it is stored, with its other spellings. */
  private static final String SPELLINGS =
      """
      TRACE TRC TRCE, VERBOSE VRB, DEBUG DBG DBUG DEBU, FINEST, FINER, FINE, CONFIG,
      INFO INF INFORMATION, NOTICE, WARN WARNING WRN, ERROR ERR ERRO FAIL, SEVERE, ALERT,
      CRITICAL CRIT, EMERG EMERGENCY, FATAL FTL FATA, PANIC, DPANIC""";

  private static final Map<String, String> LEVELS =
      Stream.of(SPELLINGS.split(",\\s"))
          .map(names -> List.of(names.split(" ")))
          .flatMap(names -> names.stream().map(name -> Map.entry(name, names.get(0))))
          .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));

  private static final List<String> SYSLOG =
      List.of("EMERG ALERT CRITICAL ERROR WARN NOTICE INFO DEBUG".split(" "));
  private static final Map<Character, String> GLOG =
      Map.of('I', "INFO", 'W', "WARN", 'E', "ERROR", 'F', "FATAL");

  private static final Pattern CODED = Pattern.compile("<(\\d{1,3})>|[IWEF]\\d{4,8} \\d\\d:");
  private static final Pattern LABEL = Pattern.compile("([A-Z]{4,7}): ");

  /** A key, or Laravel's channel, may stand before a level. A bar, a tab or a dash ends a field. */
  private static final Pattern TOKEN =
      Pattern.compile(
          """
          ([\\h|:,()<>\\[\\]-]*+) ((?:level|lvl|severity)="?|[\\w-]++\\.(?=[A-Z]++:))?
          ([^\\h|:,()<>\\[\\]"]++) (?=(:|\\t|\\ *\\||\\ -+\\ )?)
          """,
          Pattern.COMMENTS);

  private static final Pattern NEXT_FIELD =
      Pattern.compile("(?: - | *\\| *)([A-Z]{3,9})(?: - | *\\|)");
  private static final CharMatcher OPENING = CharMatcher.anyOf("[(<");
  private static final CharMatcher CLOSING = CharMatcher.anyOf("])>");

  private final Matcher coded = CODED.matcher("");
  private final Matcher token = TOKEN.matcher("");

  /**
   * A level, which may yet be a word of the message.
   *
   * @param place how many bare words stand before it
   * @param marked whether capitals or punctuation set it apart
   */
  record Found(String level, int place, boolean marked, int end) {}

  /** As it is stored, or null if the word is no level. Loggers are called "config". */
  static @Nullable String named(String word) {
    return word.equals("config") ? null : LEVELS.get(word.toUpperCase(Locale.ROOT));
  }

  /** Of a line that begins like {@code SEVERE: }. */
  static @Nullable String ofLabel(String line) {
    Matcher label = LABEL.matcher(line);
    return label.lookingAt() ? named(label.group(1)) : null;
  }

  /** Passes over a range: that of the time, and of what else is known to be no level. */
  @Nullable Found find(String line, int skipFrom, int skipTo) {
    if (coded.reset(line).lookingAt()) {
      String level =
          coded.group(1) == null
              ? GLOG.get(line.charAt(0))
              : SYSLOG.get(Integer.parseInt(coded.group(1)) % SYSLOG.size());
      return new Found(requireNonNull(level), 0, true, skipTo);
    }
    int depth = 0;
    int words = 0;
    token.reset(line).region(skipFrom == 0 ? skipTo : 0, line.length());
    for (int i = 0; i < MAX_TOKENS && words <= MAX_WORDS && token.lookingAt(); i++) {
      depth += OPENING.countIn(token.group(1)) - CLOSING.countIn(token.group(1));
      String word = token.group(3);
      boolean apart = depth > 0 || token.start(2) >= 0 || token.start(4) >= 0;
      String level = named(word);
      if (level != null && !namesLogger(word, line)) {
        return new Found(level, words, apart || LEVELS.containsKey(word), token.end());
      }
      boolean skipped = token.start() < skipTo && token.end() >= skipFrom;
      words +=
          !skipped && !apart && word.length() > 1 && word.chars().allMatch(Character::isLetter)
              ? 1
              : 0;
      token.region(skipped ? skipTo : token.end(), line.length());
    }
    return null;
  }

  /** As in "- alert - INFO -", where the next field is the level. */
  private boolean namesLogger(String word, String line) {
    if (LEVELS.containsKey(word)) {
      return false;
    }
    Matcher next = NEXT_FIELD.matcher(line).region(token.end(), line.length());
    return next.lookingAt() && LEVELS.containsKey(next.group(1));
  }
}
