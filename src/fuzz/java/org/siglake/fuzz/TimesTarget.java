package org.siglake.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.siglake.client.time.LogTime;
import org.siglake.client.time.TimeGrammar;
import org.siglake.client.time.TimeOptions;
import org.siglake.client.time.TimePattern;
import org.siglake.client.time.TimeSurvey;
import org.siglake.client.time.Timeline;
import org.siglake.client.time.Times;
import org.siglake.client.time.WrittenTime;

/**
 * The time grammar. As text, any input gives times that lie within it and resolve or are refused.
 * As choices, it writes an instant, which must come back exactly.
 */
final class TimesTarget extends Target {
  private static final TimeOptions OPTIONS =
      Times.options(null, ZoneId.of("Europe/Paris"), null, Instant.parse("2026-01-01T00:00:00Z"));
  private static final List<TimePattern> PATTERNS =
      Arrays.asList(
          null,
          new TimePattern("dd/MM/yy HH:mm"),
          new TimePattern("MMM d"),
          new TimePattern("excel"));

  @Override
  void check(byte[] input) {
    List<String> lines = new String(input, UTF_8).lines().limit(8).toList();
    PATTERNS.forEach(pattern -> checkText(pattern, lines));
    WrittenTime time = WrittenTime.of(new Random(Arrays.hashCode(input))::nextInt);
    assertThat(Times.read(time.options(), List.of(time.text())))
        .as(time.text())
        .containsExactly(time.instant());
  }

  private static void checkText(TimePattern pattern, List<String> lines) {
    TimeGrammar grammar = new TimeGrammar(pattern);
    TimeSurvey survey = new TimeSurvey(OPTIONS);
    List<LogTime> times = new ArrayList<>();
    for (String line : lines) {
      List<LogTime> found = Lists.newArrayList(grammar.value(line));
      for (int start = 0; start <= Math.min(8, line.length()); start++) {
        found.add(grammar.at(line, start));
        // What it remembers of earlier lines changes only its speed.
        assertThat(grammar.at(line, start))
            .as(line)
            .isEqualTo(new TimeGrammar(pattern).at(line, start));
      }
      found.removeIf(Objects::isNull);
      for (LogTime time : found) {
        assertThat(time.end()).as(line).isBetween(time.start() + 1, line.length());
        survey.add(time, line);
        times.add(time);
      }
    }
    survey.doubt().ifPresent(doubt -> assertThat(doubt).contains("--"));
    Timeline timeline = survey.timeline();
    for (LogTime time : times) {
      try {
        assertThat(timeline.resolve(time))
            .isBetween("1678-01-01T00:00:00Z", "2263-01-01T00:00:00Z");
      } catch (DateTimeException refusal) {
        assertThat(refusal.getMessage()).containsPattern("date");
      }
    }
  }
}
