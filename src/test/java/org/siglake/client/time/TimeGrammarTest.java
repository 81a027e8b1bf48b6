package org.siglake.client.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeGrammarTest {
  @Property(tries = 20_000)
  void readsBackExactlyWhatAFormatterWrote(@ForAll Random random) {
    WrittenTime time = WrittenTime.of(random::nextInt);

    assertThat(Times.read(time.options(), List.of(time.text())))
        .as(time.text())
        .containsExactly(time.instant());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1700000000.250 17 192.0.2.1 TCP_MISS/200  | 2023-11-14T22:13:20.250Z
          2024-03-01 10:00:00.5+01 ready            | 2024-03-01T09:00:00.5Z
          2024-03-01 10:00:00 -03 [7] LOG: ready    | 2024-03-01T13:00:00Z
          2024-03-01 10:00:00 UTC-5 ready           | 2024-03-01T15:00:00Z
          2024-03-01 10:00:00 UTC -12 degrees       | 2024-03-01T10:00:00Z
          Fri Mar 01 2024 10:00:00 GMT+0100 (CET)   | 2024-03-01T09:00:00Z
          20240301T100000.5Z                        | 2024-03-01T10:00:00.5Z
          2024-03-01-10.00.00.123456 up             | 2024-03-01T08:00:00.123456Z
          March 1st, 2024 @ 10:00:00.5              | 2024-03-01T08:00:00.5Z
          2024/03/01 下午 02:00:00                  | 2024-03-01T12:00:00Z
          2024-03-01 12:05 AM                       | 2024-02-29T22:05:00Z
          03-01 10:00:00.500  17  17 D Window: up   | 2024-03-01T08:00:00.5Z
          2024-03-01 10:00:00 Zookeeper is up       | 2024-03-01T08:00:00Z
          2024-03-01 10:00:00 AMQP is up            | 2024-03-01T08:00:00Z
          2024-03-01 10:00:00 GET /                 | 2024-03-01T08:00:00Z
          2024-03-01 10:00:00 -1234 is the balance  | 2024-03-01T08:00:00Z
          2024-03-01 10:00:00 +12 items             | 2024-03-01T08:00:00Z
          2024-03-01 10:00:00 -200 in the till      | 2024-03-01T08:00:00Z
          2024-03-01\u00a010:00:00 copied           | 2024-03-01T08:00:00Z
          2024-03-01 10:00 up                       | 2024-03-01T08:00:00Z
          2016-12-31T23:59:60Z leap                 | 2016-12-31T23:59:59Z
          2024-03-01T10:00:00.1234567891234Z        | 2024-03-01T10:00:00.123456789Z
          2024-03-01 10:00:00 Etc/GMT-3] up         | 2024-03-01T07:00:00Z
          2024-03-01 10:00:00  +0100 up             | 2024-03-01T09:00:00Z
          2024-03-01 10:00:00 [+0100] up            | 2024-03-01T09:00:00Z
          2024-03-01 10:00:00 [-12] up              | 2024-03-01T08:00:00Z
          2024-03-01 2:00:00 μμ up                  | 2024-03-01T12:00:00Z
          2024-03-01 2:00:00 πμ up                  | 2024-03-01T00:00:00Z
          2024-03-01_02:00:00_PM                    | 2024-03-01T12:00:00Z
          2024-03-01 10:00:00,23.5,61               | 2024-03-01T08:00:00Z
          01-APRIL 10:00:00                          |
          2024-03-01 10.20.30.40 connected          |
          2024-03-01 123456 orders                  |
          2024-03-01 25:00:00                       |
          2024-03-01 10:00:75                       |
          1700000000 is an id                       |
          """)
  void readsAllOfATimeAndNothingElse(String line, Instant expected) {
    assertThat(
            Times.read(Times.options(null, ZoneOffset.ofHours(2), 2024, Times.NOW), List.of(line)))
        .containsExactly(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dd/MM/yyyy          | 01/03/2024 10:00:05 up         | 2024-03-01T10:00:05Z
          dd/MM/yyyy HH:mm:ss | 01/03/2024 02:00:00.5 PM +0100 | 2024-03-01T13:00:00.5Z
          dd/MM/yyyy HH:mm    | 01/03/2024 10:00:05 up         | 2024-03-01T10:00:05Z
          """)
  void dropsNothingThatFollowsAGivenFormat(String format, String line, Instant expected) {
    TimeOptions options =
        new TimeOptions(List.of(), new TimePattern(format), null, null, null, Clock.systemUTC());

    assertThat(Times.read(options, List.of(line))).containsExactly(expected);
  }
}
