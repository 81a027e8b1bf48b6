package org.siglake.client.format;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the level among the first words of a line. Not thread-safe. */
final class LevelFinder {
  /** A thread, a logger or a host and a program may stand between the time and the level. */
  private static final int MAX_WORDS = 4;

  private static final int MAX_CHARS = 256;
  private static final Set<String> LEVELS =
      Set.of(
          "TRACE DEBUG FINEST FINER FINE INFO NOTICE WARN ERROR SEVERE CRITICAL ALERT EMERG FATAL PANIC"
              .split(" "));
  private static final List<String> SYSLOG_SEVERITIES =
      List.of("EMERG", "ALERT", "CRITICAL", "ERROR", "WARN", "NOTICE", "INFO", "DEBUG");
  private static final Map<String, String> GLOG_LETTERS =
      Map.of("I", "INFO", "W", "WARN", "E", "ERROR", "F", "FATAL");

  private static final Pattern CODED = Pattern.compile("<(\\d{1,3})>|([IWEF])\\d{4,8} \\d\\d:");
  private static final Pattern WORD =
      Pattern.compile(
          "(?:\\e\\[[\\d;]*+m)*+(?<mark>(?:level|lvl|severity)=\"?|[\\[<](?:\\w*+:)?)?"
              + "(?<word>[A-Za-z]{3,8}+)(?![\\w./=-])(?<colon>:)?");

  private final Matcher coded = CODED.matcher("");
  private final Matcher word = WORD.matcher("");

  /**
   * The level in capitals, or null if the line has none.
   *
   * @param timeEnd the index after the line's time, from where words are counted
   */
  @Nullable String find(String line, int timeEnd) {
    if (coded.reset(line).lookingAt()) {
      return coded.group(1) == null
          ? GLOG_LETTERS.get(coded.group(2))
          : SYSLOG_SEVERITIES.get(Integer.parseInt(coded.group(1)) % SYSLOG_SEVERITIES.size());
    }
    int limit = Math.min(line.length(), MAX_CHARS);
    int words = 0;
    for (int at = 0; at < limit && words < MAX_WORDS; at++) {
      boolean startsWord = at == 0 || isGap(line.charAt(at - 1)) || line.charAt(at) == '[';
      if (startsWord && !isGap(line.charAt(at)) && !Character.isDigit(line.charAt(at))) {
        String level = levelAt(line, at);
        if (level != null) {
          return level;
        }
        words += at >= timeEnd && Character.isLetter(line.charAt(at)) ? 1 : 0;
      }
    }
    return null;
  }

  private @Nullable String levelAt(String line, int at) {
    if (!word.reset(line).region(at, line.length()).lookingAt()) {
      return null;
    }
    String written = word.group("word");
    String capitals = written.toUpperCase(Locale.ROOT);
    String level =
        switch (capitals) {
          case "DBG" -> "DEBUG";
          case "INF" -> "INFO";
          case "WARNING", "WRN" -> "WARN";
          case "ERR" -> "ERROR";
          case "CRIT" -> "CRITICAL";
          case "FTL" -> "FATAL";
          default -> capitals;
        };
    // A bare "error" in small letters is mostly a word of the message.
    boolean marked =
        written.equals(capitals) || word.group("mark") != null || word.group("colon") != null;
    return marked && LEVELS.contains(level) ? level : null;
  }

  private static boolean isGap(char c) {
    return c == ' ' || c == '\t' || c == '|';
  }
}
