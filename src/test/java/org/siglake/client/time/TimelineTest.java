package org.siglake.client.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimelineTest {

  @Test
  void readsAZonesNameAndAsksWhichIsMeantIfSeveralHaveIt() {
    assertThat(resolve(null, null, "2026-06-01 12:00:00.5 CEST", "Mon Jun  1 12:00:00 PDT 2026"))
        .containsExactly("2026-06-01T10:00:00.500Z", "2026-06-01T19:00:00Z");

    assertThatThrownBy(() -> resolve(null, null, "2026-06-01 12:00:00 IST"))
        .hasMessageContainingAll("IST", "--timezone");
    assertThat(resolve(ZoneId.of("Asia/Kolkata"), null, "2026-06-01 12:00:00 IST"))
        .containsExactly("2026-06-01T06:30:00Z");
  }

  @Test
  void passesFromDecemberIntoTheNextYear() {
    assertThat(resolve(null, 2019, "Dec 31 23:59:59", "Jan  1 00:00:01", "Dec 20 00:00:00"))
        .containsExactly("2019-12-31T23:59:59Z", "2020-01-01T00:00:01Z", "2020-12-20T00:00:00Z");
  }

  @Test
  void keepsALineThatIsOutOfOrderAtNewYearInTheOldYear() {
    assertThat(resolve(null, 2020, "Jan  1 00:00:01", "Dec 31 23:59:59", "Jan  1 00:00:02"))
        .containsExactly("2020-01-01T00:00:01Z", "2019-12-31T23:59:59Z", "2020-01-01T00:00:02Z");
  }

  @Test
  void assumesTheLatestYearThatKeepsTheWholeLogOutOfTheFuture() {
    assertThat(resolve(null, null, "Dec 20 10:00:00")).containsExactly("2026-12-20T10:00:00Z");
    assertThat(resolve(null, null, "Dec 20 10:00:00", "Dec 28 10:00:00"))
        .containsExactly("2025-12-20T10:00:00Z", "2025-12-28T10:00:00Z");
    assertThat(resolve(null, null, "Dec 20 10:00:00", "Jan  5 10:00:00"))
        .containsExactly("2025-12-20T10:00:00Z", "2026-01-05T10:00:00Z");
  }

  @Test
  void keepsTodaysLogFromAnEasternZoneInThisYear() {
    assertThat(resolve(null, null, "Dec 25 15:00:00")).containsExactly("2026-12-25T15:00:00Z");
    assertThat(resolve(ZoneOffset.UTC, null, "Dec 25 15:00:00"))
        .containsExactly("2025-12-25T15:00:00Z");
  }

  @Test
  void assumesALeapYearForALogWithALeapDay() {
    assertThat(resolve(null, null, "Feb 28 10:00:00", "Feb 29 10:00:00"))
        .containsExactly("2024-02-28T10:00:00Z", "2024-02-29T10:00:00Z");
  }

  @Test
  void followsTheLogThroughTheHourThatComesTwice() {
    assertThat(
            resolve(
                ZoneId.of("Europe/Paris"),
                2024,
                "Oct 27 02:50:00",
                "Oct 27 02:10:00",
                "Oct 27 02:55:00"))
        .containsExactly("2024-10-27T00:50:00Z", "2024-10-27T01:10:00Z", "2024-10-27T01:55:00Z");
  }

  @Test
  void followsALogThatRunsNewestFirstOverNewYearAndThroughThatHour() {
    assertThat(resolve(null, 2020, "Jan  9 00:00:00", "Jan  2 00:00:00", "Dec 20 00:00:00"))
        .endsWith("2020-01-02T00:00:00Z", "2019-12-20T00:00:00Z");
    assertThat(resolve(null, null, "Jan  9 00:00:00", "Jan  2 00:00:00", "Dec 20 00:00:00"))
        .endsWith("2026-01-02T00:00:00Z", "2025-12-20T00:00:00Z");
    assertThat(
            resolve(
                ZoneId.of("Europe/Paris"),
                2024,
                "Oct 27 03:10:00",
                "Oct 27 02:10:00",
                "Oct 27 02:50:00",
                "Oct 27 02:20:00"))
        .endsWith("2024-10-27T01:10:00Z", "2024-10-27T00:50:00Z", "2024-10-27T00:20:00Z");
  }

  @Test
  void takesWhatFollowsTheClockForAYearOrAZoneOnlyIfEveryTimeHasIt() {
    assertThat(resolve(null, 2024, "Mar  1 10:00:00 2019 a", "Mar  1 10:00:00 2020 b"))
        .containsExactly("2019-03-01T10:00:00Z", "2020-03-01T10:00:00Z");
    assertThat(resolve(null, 2024, "Mar  1 10:00:00 2019 bytes", "Mar  1 10:00:00 sent"))
        .containsOnly("2024-03-01T10:00:00Z");
    assertThat(resolve(null, 2024, "Mar  1 10:00:00 2048 bytes"))
        .containsOnly("2024-03-01T10:00:00Z");
    assertThat(resolve(null, null, "2024-03-01 10:00:00 -1000 a", "2024-03-01 10:00:00 -1000 b"))
        .containsOnly("2024-03-01T20:00:00Z");
    assertThat(
            resolve(null, null, "2024-03-01 10:00:00 -1000 EUR", "2024-03-01 10:00:00 -1200 EUR"))
        .containsOnly("2024-03-01T10:00:00Z");
    assertThat(
            resolve(null, null, "2024-03-01 10:00:00 WEST gate", "2024-03-01 10:00:00 EAST gate"))
        .containsOnly("2024-03-01T10:00:00Z");
  }

  @Test
  void takesAWordThatMayBeginAMessageForTheHalfOfTheDayOnlyIfEveryTimeHasOne() {
    assertThat(resolve(null, null, "2024-03-01 10:00:00 PM: suspend", "2024-03-01 10:00:00 usb 1"))
        .containsOnly("2024-03-01T10:00:00Z");
    assertThat(resolve(null, null, "2024-03-01 10:00:00 AM: up", "2024-03-01 10:00:00 PM: down"))
        .containsExactly("2024-03-01T10:00:00Z", "2024-03-01T22:00:00Z");
    assertThat(resolve(null, null, "2024-03-01 12:00:00 SA a", "2024-03-01 10:00:00 CH b"))
        .containsExactly("2024-03-01T00:00:00Z", "2024-03-01T22:00:00Z");
    assertThat(resolve(null, null, "2024-03-01 10:00:00 CH joined", "2024-03-01 10:00:00 FR left"))
        .containsOnly("2024-03-01T10:00:00Z");
  }

  @Test
  void readsAZoneInWords() {
    assertThat(
            resolve(
                null,
                null,
                "2024-07-01 10:00:00 Pacific Daylight Time up",
                "2024-07-01 10:00:00 AM (Pacific Standard Time) up",
                "2024-07-01 19:00:00 Central European Summer Time",
                "2024-07-01 17:00:00 Coordinated Universal Time",
                "2024-07-01 17:00:00 Response Time exceeded"))
        .containsOnly("2024-07-01T17:00:00Z");
  }

  @Test
  void letsTheWholeLogOverruleWhatIsUsual() {
    assertThat(resolve(null, null, "03.04.2024 10:00:00", "03.15.2024 10:00:00"))
        .startsWith("2024-03-04T10:00:00Z");
    assertThat(resolve(null, null, "03.04.2024 10:00:00")).containsOnly("2024-04-03T10:00:00Z");
    assertThat(resolve(null, null, "2024-03-01 10:00:00 -11", "2024-03-01 10:00:00 -14"))
        .containsOnly("2024-03-01T10:00:00Z");
    assertThat(resolve(null, 2024, "Jan 10 08:00:00", "Aug 20 08:00:00"))
        .endsWith("2024-08-20T08:00:00Z");
  }

  @Test
  void takesAZonesNameForTheUsersZoneIfThatHasItToo() {
    assertThat(resolve(ZoneId.of("Asia/Riyadh"), null, "2024-03-01 10:00:00 AST"))
        .containsOnly("2024-03-01T07:00:00Z");
    assertThat(resolve(ZoneId.of("Europe/Paris"), null, "2024-10-27 02:30:00 CET"))
        .containsOnly("2024-10-27T01:30:00Z");
  }

  @Test
  void saysWhatItAssumedAndNothingElse() {
    assertThat(notesOn("2024-03-01T10:00:00Z")).isEmpty();
    assertThat(notesOn("Mar  1 10:00:00")).contains("UTC", "--timezone", "2026", "--year");
  }

  private static String notesOn(String text) {
    TimeSurvey survey = new TimeSurvey(Times.options(null, null, null, Times.NOW));
    LogTime time = new TimeGrammar(null).at(text, 0);
    survey.add(time, text);
    Timeline timeline = survey.timeline();
    timeline.resolve(time);
    return String.join("\n", timeline.notes());
  }

  private static List<String> resolve(ZoneId zone, Integer year, String... texts) {
    return Lists.transform(
        Times.read(Times.options(null, zone, year, Times.NOW), List.of(texts)), Instant::toString);
  }
}
