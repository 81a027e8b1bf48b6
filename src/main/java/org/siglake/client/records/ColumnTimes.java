package org.siglake.client.records;

import java.time.DateTimeException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.siglake.client.time.LogTime;
import org.siglake.client.time.TimeGrammar;
import org.siglake.client.time.TimeOptions;
import org.siglake.client.time.TimePattern;
import org.siglake.client.time.TimeSurvey;
import org.siglake.client.time.Timeline;

/** Finds out whether the values of one column are times, and reads them. Not thread-safe. */
final class ColumnTimes {
  /** After so many values that are no times, and fewer that are, the rest are not tried. */
  private static final int PATIENCE = 200;

  private final @Nullable TimePattern pattern;
  private final TimeGrammar given;
  private final TimeGrammar known = new TimeGrammar(null);
  private final TimeSurvey survey;
  private String example = "";
  private long values;
  private long times;
  private long patternTimes;

  ColumnTimes(TimeOptions options) {
    this.pattern = options.pattern();
    this.given = new TimeGrammar(pattern);
    this.survey = new TimeSurvey(options);
  }

  void add(String value) {
    example = values++ == 0 ? value : example;
    if (values <= PATIENCE + 2 * times) {
      LogTime time = pattern == null ? null : given.value(value);
      patternTimes += time == null ? 0 : 1;
      time = time == null ? known.value(value) : time;
      if (time != null) {
        times++;
        survey.add(time, value);
      }
    }
  }

  long times() {
    return times;
  }

  boolean isMostlyTimes() {
    return 2 * times > values;
  }

  boolean matchesPattern() {
    return 2 * patternTimes > values;
  }

  TimeSurvey survey() {
    return survey;
  }

  /** The instant of the column's next value, or null if that is no time. */
  @Nullable Instant read(String value, Timeline timeline) {
    LogTime time = (matchesPattern() ? given : known).value(value);
    try {
      return time == null ? null : timeline.resolve(time);
    } catch (DateTimeException unreadable) {
      return null;
    }
  }

  /** Why the values cannot be read, and the flag that helps. */
  Optional<String> problem() {
    if (pattern == null ? isMostlyTimes() : matchesPattern()) {
      return survey.doubt();
    }
    String advice =
        pattern != null
            ? "\"%s\" does not have the --time-format \"%s\"."
            : example.matches("[2-6]\\d{4}([.,]\\d+)?")
                ? "If \"%s\" is a spreadsheet's count of days, give --time-format excel."
                : "\"%s\" is in no known format. Give one, as in --time-format \"dd/MM/yyyy HH:mm:ss\".";
    return Optional.of(advice.formatted(example, pattern));
  }
}
