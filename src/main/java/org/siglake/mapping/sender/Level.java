package org.siglake.mapping.sender;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Locale;
import java.util.stream.Stream;

/** The values of {@code detected_level}, which are Loki's, and how senders spell or number them. */
public enum Level {
  TRACE("trace trc verbose vrb finest finer silly"),
  DEBUG("debug dbg fine config"),
  INFO("info inf information informational notice"),
  WARN("warn warning wrn"),
  ERROR("error err severe exception"),
  CRITICAL("critical crit alert dpanic"),
  FATAL("fatal ftl panic emerg emergency"),
  UNKNOWN("unknown");

  private static final Level[] ALL = values();
  private static final Level[] SYSLOG = {FATAL, CRITICAL, CRITICAL, ERROR, WARN, INFO, INFO, DEBUG};

  /** The steps that pino and OTLP share. */
  private static final Level[] STEPS = {TRACE, DEBUG, INFO, WARN, ERROR, FATAL};

  @SuppressWarnings("ImmutableEnumChecker")
  private final byte[][] spellings;

  private final String text = name().toLowerCase(Locale.ROOT);

  Level(String spellings) {
    this.spellings =
        Stream.of(spellings.split(" ")).map(it -> it.getBytes(US_ASCII)).toArray(byte[][]::new);
  }

  /** The level that some bytes spell, in any letter case. */
  static Level named(byte[] text, int start, int end) {
    for (Level level : ALL) {
      for (byte[] spelling : level.spellings) {
        if (spells(spelling, text, start, end)) {
          return level;
        }
      }
    }
    return UNKNOWN;
  }

  /** From 0 for an emergency to 7 for debugging. */
  static Level ofSyslog(int severity) {
    return severity >= 0 && severity < SYSLOG.length ? SYSLOG[severity] : UNKNOWN;
  }

  /** In tens from 10 to 60, as bunyan has them too. A custom level counts as the one below it. */
  static Level ofPino(int number) {
    return number >= 10 && number <= 60 ? STEPS[number / 10 - 1] : UNKNOWN;
  }

  /** In fours from 1 to 24. */
  static Level ofOtlp(int number) {
    return number >= 1 && number <= 24 ? STEPS[(number - 1) / 4] : UNKNOWN;
  }

  /** Whether some bytes are a word of small ASCII letters, in any letter case. */
  static boolean spells(byte[] word, byte[] text, int start, int end) {
    if (word.length != end - start) {
      return false;
    }
    for (int i = 0; i < word.length; i++) {
      if ((text[start + i] | 0x20) != word[i]) {
        return false;
      }
    }
    return true;
  }

  /** As the column holds it. */
  @Override
  public String toString() {
    return text;
  }
}
