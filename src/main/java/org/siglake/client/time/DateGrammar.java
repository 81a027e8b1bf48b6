package org.siglake.client.time;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.time.LocalTime;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The part of the {@link TimeGrammar} that reads a date. Not thread-safe. */
final class DateGrammar {
  private static final String MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec";

  private static final String WEEKDAY = "(?i:mon|tue|wed|thu|fri|sat|sun)";
  private static final Splitter NUMBERS =
      Splitter.on(CharMatcher.inRange('0', '9').negate()).omitEmptyStrings();

  private static final Pattern DATE =
      TimeGrammar.compile(
          """
          (?:WEEKDAY[a-z]{0,6}+,?_{1,2})?
          (?<date>
              (?:\\d{1,4}+|MONTH) (?<gap>[-/.]) (?:\\d\\d?+|MONTH) \\k<gap> \\d{1,4}+
            | (?:\\d{4}_)? MONTH\\.?_{1,2}DAY (?:,?_YEAR)?
            | DAY\\.?_MONTH\\.? (?:,?_YEAR)?
            | \\d{4}[.年년]_?\\d\\d?[.月월]_?\\d\\d?[.日일]
            | [IWEF]?\\d{8} | [IWEF]\\d{4} | \\d{6}           # ISO's basic form, glog, HDFS
            | \\d\\d-\\d\\d(?=_\\d\\d:\\d\\d:\\d\\d\\.)       # Android
          ) (?!\\d)
          """
              .replace("WEEKDAY", WEEKDAY)
              .replace(
                  "MONTH",
                  "(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?"
                      + "|aug(?:ust)?|sep(?:tember|t)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)")
              .replace("DAY", "\\d\\d?+(?:st|nd|rd|th)?")
              .replace("YEAR", "(?:\\d{4}|\\d\\d(?=,?_\\d\\d?:))"));

  private static final Pattern NAME = Pattern.compile("(?i)" + MONTHS.replace(' ', '|'));

  private final Matcher date = DATE.matcher("");
  private final Matcher name = NAME.matcher("");

  /** The start of the day that begins at a place in a text. */
  @Nullable LogTime at(String text, int start) {
    if (!TimeGrammar.looksAt(date, text, start)) {
      return null;
    }
    String written = date.group("date");
    List<String> numbers = NUMBERS.splitToList(written);
    Map<DateOrder, Day> choices = new EnumMap<>(DateOrder.class);
    Day day;
    if (numbers.size() < 3 && name.reset(written).find()) {
      day = withName(MONTHS.indexOf(name.group().toLowerCase(Locale.ROOT)) / 4 + 1, numbers);
    } else {
      day = ofNumbers(numbers.size() == 1 ? unpack(numbers.get(0)) : numbers, choices);
    }
    return day == null
        ? null
        : new LogTime(day, choices, LocalTime.MIDNIGHT, null, null, Day.NO_YEAR, start, date.end());
  }

  static boolean hasWeekday(String text, int start) {
    return text.substring(start, start + 3).matches(WEEKDAY);
  }

  private static @Nullable Day withName(int month, List<String> numbers) {
    int year = numbers.get(0).length() == 4 && numbers.size() == 2 ? 0 : 1;
    return Day.of(
        numbers.size() == 1 ? "" : numbers.get(year),
        month,
        Integer.parseInt(numbers.get(1 - year)));
  }

  private static @Nullable Day ofNumbers(List<String> numbers, Map<DateOrder, Day> choices) {
    if (numbers.size() == 2) {
      return Day.of("", Integer.parseInt(numbers.get(0)), Integer.parseInt(numbers.get(1)));
    }
    if (numbers.get(0).length() == 4) {
      return DateOrder.YMD.read(numbers);
    }
    for (DateOrder order : DateOrder.values()) {
      Optional.ofNullable(order.read(numbers))
          .filter(Day::exists)
          .ifPresent(day -> choices.put(order, day));
    }
    return Iterables.getFirst(choices.values(), null);
  }

  private static List<String> unpack(String digits) {
    int month = digits.length() - 4;
    return Stream.of(
            digits.substring(0, month),
            digits.substring(month, month + 2),
            digits.substring(month + 2))
        .filter(part -> !part.isEmpty())
        .toList();
  }
}
