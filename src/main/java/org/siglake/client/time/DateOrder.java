package org.siglake.client.time;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The order in which a date of three numbers, such as 01/03/24, has its parts. */
enum DateOrder {
  YEAR_FIRST(1, 2, 3),
  DAY_FIRST(3, 2, 1),
  MONTH_FIRST(3, 1, 2);

  private static final String CLOCK = "((?:,? +|[T:_-])\\d.*)?";
  private static final List<Pattern> FORMS =
      Stream.of(
              "(\\d{1,4})[-/.](\\d{1,2})[-/.](\\d{1,4})",
              "(\\d\\d)(\\d\\d)(\\d\\d)",
              "((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)")
          .map(date -> Pattern.compile(date + CLOCK))
          .toList();
  private static final int CLOCK_GROUP = 4;
  private static final Pattern BARE_CLOCK = Pattern.compile("^(\\d\\d)(\\d\\d)(\\d\\d)(?!\\d)");
  private static final Pattern BEFORE_CLOCK = Pattern.compile("^\\D+");

  private final int yearGroup;
  private final int monthGroup;
  private final int dayGroup;

  DateOrder(int yearGroup, int monthGroup, int dayGroup) {
    this.yearGroup = yearGroup;
    this.monthGroup = monthGroup;
    this.dayGroup = dayGroup;
  }

  /** The value with its date and its clock as ISO 8601 has them, or null if it has no such date. */
  @Nullable String toIso(String value) {
    Matcher date = match(value);
    if (date == null
        || date.group(dayGroup).length() > 2
        || date.group(monthGroup).length() > 2
        || date.group(yearGroup).length() % 2 != 0) {
      return null;
    }
    int year = Integer.parseInt(date.group(yearGroup));
    if (date.group(yearGroup).length() == 2) {
      year = TimePattern.FIRST_SHORT_YEAR + Math.floorMod(year - TimePattern.FIRST_SHORT_YEAR, 100);
    }
    String clock =
        BEFORE_CLOCK.matcher(requireNonNullElse(date.group(CLOCK_GROUP), "0:00")).replaceFirst("");
    return year
        + "-"
        + date.group(monthGroup)
        + "-"
        + date.group(dayGroup)
        + " "
        + BARE_CLOCK.matcher(clock).replaceFirst("$1:$2:$3");
  }

  /** What to give as {@code --time-format} to read values like this one in this order. */
  String patternFor(String value) {
    Matcher date = requireNonNull(match(value));
    StringBuilder pattern = new StringBuilder();
    for (int group = 1; group < CLOCK_GROUP; group++) {
      pattern.append(value, group == 1 ? 0 : date.end(group - 1), date.start(group));
      String year = "y".repeat(date.group(group).length());
      pattern.append(group == yearGroup ? year : group == monthGroup ? "MM" : "dd");
    }
    String clock =
        requireNonNullElse(date.group(CLOCK_GROUP), "")
            .replaceFirst("^T", "'T'")
            .replaceFirst("\\d{1,2}:\\d\\d", "HH:mm")
            .replaceFirst("(?<=mm):\\d\\d", ":ss")
            .replaceFirst("(?<![.,\\d])\\d{6}", "HHmmss")
            .replaceFirst("(?<=ss[.,])\\d+", "SSS")
            .replaceFirst("(?i)HH(.*)[AP]M", "hh$1a")
            .replaceFirst("[+-]\\d{4}$", "XX")
            .replaceFirst("(Z|[+-]\\d\\d:\\d\\d)$", "XXX");
    return pattern + clock;
  }

  private static @Nullable Matcher match(String value) {
    for (Pattern form : FORMS) {
      Matcher matcher = form.matcher(value);
      if (matcher.matches()) {
        return matcher;
      }
    }
    return null;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
