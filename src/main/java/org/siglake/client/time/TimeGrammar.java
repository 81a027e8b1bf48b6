package org.siglake.client.time;

import com.google.common.math.IntMath;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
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

  /**
   * Up to the minutes. Without colons it needs its seconds, and must be no number or IP address.
   */
  private static final Pattern CLOCK =
      compile(
          """
          (?: [Tt:@|\\x5f\\t-] | ,?_{1,2}(?:(?:at|@|-)_)? | , | \\]_?\\[ )?+
          (?:(?<half>[上下]午|午[前後]|오[전후]|[AP]M)_?)?
          (?= \\d\\d?:\\d[\\d:] | \\d\\d-\\d\\d-\\d\\d | \\d\\d?\\.\\d\\d\\.\\d\\d(?!\\.\\d{1,3}\\b)
            | (?<=T|\\d{6}[\\x20\\x5f-])\\d{6} )
          (?<hour>\\d\\d?+) [:.-]? (?<minute>\\d\\d?+)
          """);

  private static final String HALF_INITIALS = "AaPpπμصمvn上下午오CS_";
  private static final Pattern HALF =
      compile(
          """
          (?:_{0,2}|\\x5f) ( [AaPp](?:[Mm]|\\._?[Mm]\\.?+) | [πμ]\\.?μ\\.?+ | [صم] | (?:vor|nach)m\\.
                           | [上下]午 | 午[前後] | 오[전후] | CH | SA ) (?!\\p{L})
          """);
  private static final Pattern AFTERNOON = Pattern.compile("[PpCμمn下]|.[後후]");

  /** Vietnamese halves are words too, and Linux begins the lines of power management so. */
  private static final Pattern DOUBTFUL_HALF = compile("_(?:[AP]M:|CH|SA)");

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
  private final Matcher half = HALF.matcher("");
  private final Matcher doubtfulHalf = DOUBTFUL_HALF.matcher("");
  private final Matcher year = YEAR.matcher("");
  private final Matcher epoch = EPOCH.matcher("");
  private final @Nullable TimePattern pattern;

  /** The last time up to its minutes, which the next line most likely shares. */
  private @Nullable LogTime minute;

  private String minuteText = "";

  /** A pattern takes the place of the known dates. What follows it is still read. */
  public TimeGrammar(@Nullable TimePattern pattern) {
    this.pattern = pattern;
  }

  /** The date and time of day that begin at a place in a line. */
  public @Nullable LogTime at(String line, int start) {
    if (minute != null && minute.start() == start && line.startsWith(minuteText, start)) {
      return withRest(minute, line);
    }
    if (pattern == null && line.startsWith("1", start) && looksAt(epoch, line, start)) {
      return ofEpoch(epoch.group(), start);
    }
    LogTime begun = pattern == null ? dates.at(line, start) : pattern.at(line, start);
    if (begun == null || (pattern != null && pattern.hasClock())) {
      return begun == null ? null : withRest(begun, line);
    }
    if (!looksAt(clock, line, begun.end())) {
      return pattern == null ? null : begun;
    }
    int hours = Integer.parseInt(clock.group("hour"));
    int minutes = Integer.parseInt(clock.group("minute"));
    if (hours > 23 || minutes > 59) {
      return null;
    }
    LocalTime time = inHalfOfDay(LocalTime.of(hours, minutes), clock.group("half"));
    begun = begun.at(time, null, clock.end());
    // Android's 03-01 is a date only if a fraction follows, which each line must show anew.
    boolean android = begun.lacksYear() && line.lastIndexOf('-', clock.end()) >= start;
    if (!android && line.startsWith(":", clock.end())) {
      minute = begun;
      minuteText = line.substring(start, clock.end() + 1);
    }
    return withRest(begun, line);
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

  /** Seconds and their fraction are read by hand, as they differ from each line to the next. */
  private @Nullable LogTime withRest(LogTime begun, String line) {
    if (pattern != null && pattern.hasSeconds()) {
      return withHalf(withFraction(begun, line), line);
    }
    int at = begun.end();
    char gap = charAt(line, at);
    boolean parted = gap == ':' || ((gap == '.' || gap == '-') && gap == charAt(line, at - 3));
    int from = parted ? at + 1 : at;
    int to = endOfDigits(line, from);
    if (to == from) {
      return withHalf(begun, line);
    }
    if (to - from > 2 || Integer.parseInt(line, from, to, 10) > 60) {
      return null;
    }
    // The time line has no leap seconds.
    LocalTime time = begun.clock().withSecond(Math.min(59, Integer.parseInt(line, from, to, 10)));
    return withHalf(withFraction(begun.at(time, null, to), line), line);
  }

  private static LogTime withFraction(LogTime time, String line) {
    int at = time.end();
    int to = endOfDigits(line, at + 1);
    char gap = charAt(line, at);
    // In "10:00:00,23.5" a comma parts values.
    boolean listed = gap == ',' && to - at <= 3 && ".,".indexOf(charAt(line, to)) >= 0;
    if (listed
        || time.clock().get(ChronoField.NANO_OF_SECOND) > 0
        || to == at + 1
        || ".,:".indexOf(gap) < 0) {
      return time;
    }
    // After a colon it is a count of milliseconds.
    int digits = Math.min(to - at - 1, NANO_DIGITS);
    int scale = NANO_DIGITS - (gap == ':' ? Math.max(3, digits) : digits);
    int nanos = Integer.parseInt(line, at + 1, at + 1 + digits, 10) * IntMath.pow(10, scale);
    return time.at(time.clock().withNano(nanos), null, to);
  }

  private LogTime withHalf(LogTime time, String line) {
    int at = time.end();
    if (HALF_INITIALS.indexOf(charAt(line, skipSpace(line, skipSpace(line, at)))) < 0
        || !looksAt(half, line, at)) {
      return withZoneAndYear(time, line);
    }
    LocalTime bare = looksAt(doubtfulHalf, line, at) ? time.clock() : null;
    return withZoneAndYear(
        time.at(inHalfOfDay(time.clock(), half.group(1)), bare, half.end()), line);
  }

  private LogTime withZoneAndYear(LogTime begun, String line) {
    Day day = begun.day();
    int lateYear = Day.NO_YEAR;
    ZoneGrammar.Zone zone = zones.at(line, begun.end());
    int end = begun.end() + (zone == null ? 0 : zone.text().length());
    if (begun.lacksYear() && looksAt(year, line, end)) {
      lateYear = Integer.parseInt(year.group(1));
      ZoneGrammar.Zone last = zone == null ? zones.at(line, year.end()) : null;
      end = year.end() + (last == null ? 0 : last.text().length());
      zone = last == null ? zone : last;
      boolean sure =
          zone != null || end == line.length() || DateGrammar.hasWeekday(line, begun.start());
      day = sure ? new Day(lateYear, day.month(), day.day()) : day;
    }
    zone = begun.zone() == null ? zone : begun.zone();
    return new LogTime(
        day, begun.choices(), begun.clock(), begun.bareClock(), zone, lateYear, begun.start(), end);
  }

  /** Zero beyond either end. */
  static char charAt(String text, int at) {
    return at >= 0 && at < text.length() ? text.charAt(at) : 0;
  }

  static int skipSpace(String text, int at) {
    return " \u00a0\u202f".indexOf(charAt(text, at)) >= 0 ? at + 1 : at;
  }

  private static int endOfDigits(String text, int from) {
    int at = from;
    while (charAt(text, at) >= '0' && charAt(text, at) <= '9') {
      at++;
    }
    return at;
  }

  private static LocalTime inHalfOfDay(LocalTime time, @Nullable String half) {
    return half == null || time.getHour() > 12
        ? time
        : time.withHour(time.getHour() % 12 + (AFTERNOON.matcher(half).lookingAt() ? 12 : 0));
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
}
