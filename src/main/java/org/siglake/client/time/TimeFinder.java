package org.siglake.client.time;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the time in a line. Not thread-safe. */
public final class TimeFinder {
  private static final int MAX_OFFSET = 120;
  private static final List<TimeFormat> FORMATS = List.of(TimeFormat.values());

  /** What may stand before a time that still counts as the start of its line. */
  private static final Pattern PREAMBLE =
      Pattern.compile(
          """
          # The client, the identity and the user of an access log, perhaps after a virtual host.
          (?:\\S++\\ ){3,4}\\[(?=\\d\\d/)
          |
          (?:\\e\\[[\\d;]*+m)*+             # colours
          (?:<\\d{1,3}>(?:1\\ )?)?          # a syslog priority and version
          (?:\\[?(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|SEVERE|CRITICAL|FATAL|[DIWEF],)
             [\\]:|\\ \\t-]++)?
          (?:level=\\w++\\ )?(?:(?:time|timestamp|ts|t)=)?
          [\\["(]?
          """,
          Pattern.COMMENTS);

  private final Matcher preamble = PREAMBLE.matcher("");
  private final List<Matcher> matchers = FORMATS.stream().map(TimeFormat::newMatcher).toList();

  /** No two formats match at one place, so trying the latest first changes only the speed. */
  private int latest;

  private final @Nullable TimePattern pattern;

  public TimeFinder() {
    this(null);
  }

  /** With a pattern, times in the known formats are not looked for. */
  public TimeFinder(@Nullable TimePattern pattern) {
    this.pattern = pattern;
  }

  /** The time that the line starts with. */
  public @Nullable LogTime leading(String line) {
    LogTime time = at(line, 0);
    if (time == null && preamble.reset(line).lookingAt() && preamble.end() > 0) {
      return at(line, preamble.end());
    }
    return time;
  }

  /** The first time that starts a word near the start of the line. */
  public @Nullable LogTime first(String line) {
    LogTime time = leading(line);
    for (int i = 1; time == null && i < Math.min(line.length(), MAX_OFFSET); i++) {
      if (Character.isLetterOrDigit(line.charAt(i))
          && !Character.isLetterOrDigit(line.charAt(i - 1))) {
        time = at(line, i);
      }
    }
    return time;
  }

  /** The time that the text is, with nothing after it but perhaps the name of a zone. */
  public @Nullable LogTime whole(String text) {
    LogTime time = at(text, 0);
    if (time == null || time.end() == text.length()) {
      return time;
    }
    return text.substring(time.end()).matches(" [A-Z]{3,4}|\\[[\\w/+-]+]") ? time : null;
  }

  private @Nullable LogTime at(String line, int start) {
    if (pattern != null) {
      return pattern.at(line, start);
    }
    for (int i = 0; i < FORMATS.size(); i++) {
      int format = (latest + i) % FORMATS.size();
      Matcher matcher = matchers.get(format).reset(line).region(start, line.length());
      if (matcher.lookingAt()) {
        latest = format;
        return FORMATS.get(format).read(matcher, line);
      }
    }
    return null;
  }
}
