package org.siglake.client.time;

import java.time.Clock;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** Reads lines as an import does. */
public final class Times {
  static final Instant NOW = Instant.parse("2026-12-25T06:00:00Z");

  private Times() {}

  public static TimeOptions options(DateOrder order, ZoneId zone, Integer year, Instant now) {
    return new TimeOptions(List.of(), null, order, zone, year, Clock.fixed(now, ZoneOffset.UTC));
  }

  /** The instant that each line starts with, or null. Throws with the message of any doubt. */
  public static List<Instant> read(TimeOptions options, List<String> lines) {
    TimeGrammar grammar = new TimeGrammar(options.pattern());
    TimeSurvey survey = new TimeSurvey(options);
    List<LogTime> times = lines.stream().map(line -> grammar.at(line, 0)).toList();
    for (int i = 0; i < lines.size(); i++) {
      if (times.get(i) != null) {
        survey.add(times.get(i), lines.get(i));
      }
    }
    if (survey.doubt().isPresent()) {
      throw new DateTimeException(survey.doubt().get());
    }
    Timeline timeline = survey.timeline();
    return times.stream().map(time -> time == null ? null : timeline.resolve(time)).toList();
  }
}
