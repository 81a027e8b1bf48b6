package org.siglake.client.time;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.mapping.EventTime;

/**
 * Reads a time in any of the forms that logs have: a date, a clock, and then a fraction, AM or PM,
 * a zone and a year. What a line alone leaves open, a {@link TimeSurvey} settles. Not thread-safe.
 */
public final class TimeGrammar {
  private static final int NANO_DIGITS = 9;
  private static final int LONGEST_VALUE = 100;

  private static final Pattern CLOCK =
      compile(
          """
          (?: [Tt:@|\\x5f\\t-] | ,?_{1,2}(?:(?:at|@|-)_)? | , | \\]_?\\[ )?+
          (?:(?<half>[上下]午|午[前後]|오[전후]|[AP]M)_?)?
          (?<clock> \\d\\d?:\\d\\d?:\\d\\d? | \\d\\d?:\\d\\d | \\d\\d-\\d\\d-\\d\\d
                  | \\d\\d?\\.\\d\\d\\.\\d\\d(?!\\.\\d{1,3}\\b)      # and no IP address
                  | (?<=T|\\d{6}[\\x20\\x5f-])\\d{6} )
          """);

  /** A fraction needs seconds before it. After a colon it is a count of milliseconds. */
  private static final Pattern AFTER_CLOCK =
      compile(
          """
          (?: (?<=[:.-]\\d\\d?[:.-]\\d\\d?|\\d{6}) (?<point>[.,:]) (?<fraction>\\d++) | (?!:?\\d) )
          (?: _{0,2} (?<half>[AaPp](?:[Mm]|\\._?[Mm]\\.?+)) (?![A-Za-z]) )?
          """);

  private static final Pattern SECONDS = compile("(?<!:\\d\\d:\\d\\d):([0-5]\\d)(?!\\d)");
  private static final Pattern YEAR = compile("_((?:19|20|21)\\d\\d)(?![\\w%/]|[-.,:]\\d)");

  /** In a line, a number without a fraction or Nagios's brackets could as well be an id. */
  private static final Pattern EPOCH = Pattern.compile("1\\d{9}(?:\\.\\d++|(?<=^\\[\\d{10})(?=]))");

  /** Seconds to nanoseconds, from 2001 to 2096. */
  private static final Pattern EPOCH_VALUE = Pattern.compile("[1-3]\\d{9}(\\d{3}){0,3}([.,]\\d+)?");

  /** What Go, JavaScript and Java add to an offset. */
  private static final Pattern REMARK =
      Pattern.compile("(?: [A-Z]{3,5}| [-+]\\d+)?(?: m=\\S+)?| \\(.+\\)|\\[[\\w/+-]+]");

  private final DateGrammar dates = new DateGrammar();
  private final ZoneGrammar zones = new ZoneGrammar();
  private final Matcher clock = CLOCK.matcher("");
  private final Matcher afterClock = AFTER_CLOCK.matcher("");
  private final Matcher seconds = SECONDS.matcher("");
  private final Matcher year = YEAR.matcher("");
  private final Matcher epoch = EPOCH.matcher("");
  private final @Nullable TimePattern pattern;

  /** A pattern takes the place of the known dates. What follows it is still read. */
  public TimeGrammar(@Nullable TimePattern pattern) {
    this.pattern = pattern;
  }

  /** The date and time of day that begin at a place in a line. */
  public @Nullable LogTime at(String line, int start) {
    if (pattern == null && line.startsWith("1", start) && looksAt(epoch, line, start)) {
      return ofEpoch(epoch.group(), start);
    }
    LogTime begun = pattern == null ? dates.at(line, start) : pattern.at(line, start);
    if (begun == null) {
      return null;
    }
    if (pattern != null && pattern.hasClock()) {
      boolean more = looksAt(seconds, line, begun.end());
      LocalTime given =
          more ? begun.clock().withSecond(Integer.parseInt(seconds.group(1))) : begun.clock();
      return withRest(begun, given, null, line, more ? seconds.end() : begun.end());
    }
    if (!looksAt(clock, line, begun.end())) {
      return pattern == null ? null : begun;
    }
    LocalTime time = clockOf(clock.group("clock"));
    return time == null ? null : withRest(begun, time, clock.group("half"), line, clock.end());
  }

  /** The date and time of day that a value is. */
  public @Nullable LogTime moment(String value) {
    LogTime time = value.length() > LONGEST_VALUE ? null : at(value, 0);
    boolean whole =
        time != null
            && (time.end() == value.length()
                || (time.zone() != null && REMARK.matcher(value.substring(time.end())).matches()));
    return whole ? time : null;
  }

  /** As {@link #moment}, for a value that may also be a date alone or an epoch number. */
  public @Nullable LogTime value(String value) {
    LogTime time = moment(value);
    if (time == null && pattern == null && value.length() <= LONGEST_VALUE) {
      time = EPOCH_VALUE.matcher(value).matches() ? ofEpoch(value, 0) : dates.at(value, 0);
      time = time == null || time.end() < value.length() || time.lacksYear() ? null : time;
    }
    return time != null && time.day().exists() ? time : null;
  }

  private @Nullable LogTime withRest(
      LogTime begun, LocalTime written, @Nullable String halfBefore, String line, int from) {
    if (!looksAt(afterClock, line, from)) {
      return null;
    }
    String fraction = afterClock.group("fraction");
    LocalTime time =
        fraction == null || written.getNano() > 0 ? written : written.withNano(nanos(fraction));
    time = inHalfOfDay(time, halfBefore == null ? afterClock.group("half") : halfBefore);
    int end = afterClock.end();
    Day day = begun.day();
    int lateYear = Day.NO_YEAR;
    ZoneGrammar.Zone zone = zones.at(line, end);
    end += zone == null ? 0 : zone.text().length();
    if (begun.lacksYear() && looksAt(year, line, end)) {
      end = year.end();
      lateYear = Integer.parseInt(year.group(1));
      if (zone == null && (zone = zones.at(line, end)) != null) {
        end += zone.text().length();
      }
      if (zone != null || end == line.length() || (pattern == null && dates.hasWeekday())) {
        day = new Day(lateYear, day.month(), day.day());
      }
    }
    return new LogTime(
        day,
        begun.choices(),
        time,
        begun.zone() == null ? zone : begun.zone(),
        lateYear,
        begun.start(),
        end);
  }

  /** Null if a number is out of range. The time line has no leap seconds. */
  private static @Nullable LocalTime clockOf(String written) {
    List<String> numbers = numbers(written);
    numbers = numbers.size() == 1 ? Splitter.fixedLength(2).splitToList(written) : numbers;
    int hour = Integer.parseInt(numbers.get(0));
    int minute = Integer.parseInt(numbers.get(1));
    int second = numbers.size() > 2 ? Integer.parseInt(numbers.get(2)) : 0;
    return hour > 23 || minute > 59 || second > 60
        ? null
        : LocalTime.of(hour, minute, Math.min(59, second));
  }

  private int nanos(String fraction) {
    String digits =
        afterClock.group("point").equals(":") ? Strings.padStart(fraction, 3, '0') : fraction;
    return Integer.parseInt(Strings.padEnd(digits, NANO_DIGITS, '0'), 0, NANO_DIGITS, 10);
  }

  private static LocalTime inHalfOfDay(LocalTime time, @Nullable String half) {
    return half == null || time.getHour() > 12
        ? time
        : time.withHour(
            time.getHour() % 12 + (CharMatcher.anyOf("Pp下後후").matchesAnyOf(half) ? 12 : 0));
  }

  /** Of seconds to nanoseconds since 1970, as the server tells them apart. */
  public static @Nullable LogTime ofEpoch(String number, int start) {
    return EventTime.tryParse(number.replace(',', '.'))
        .map(time -> LogTime.of(time, start, start + number.length()))
        .orElse(null);
  }

  /** A lone underscore stands for a space, as newer JDKs and web pages write it too. */
  static Pattern compile(String regex) {
    return Pattern.compile(regex.replace("_", "[\\x20\\u00a0\\u202f]"), Pattern.COMMENTS);
  }

  static boolean looksAt(Matcher matcher, String text, int start) {
    return matcher
        .reset(text)
        .region(start, text.length())
        .useTransparentBounds(true)
        .useAnchoringBounds(false)
        .lookingAt();
  }

  /** The runs of digits. */
  static List<String> numbers(String text) {
    List<String> numbers = new ArrayList<>(3);
    for (int at = 0, start = 0; at <= text.length(); at++) {
      if (at == text.length() || text.charAt(at) < '0' || text.charAt(at) > '9') {
        if (at > start) {
          numbers.add(text.substring(start, at));
        }
        start = at + 1;
      }
    }
    return numbers;
  }
}
