package org.siglake.client.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeFinderTest {
  private final TimeFinder finder = new TimeFinder();

  @Property(tries = 2000)
  void readsBackWhatAFormatterWrote(
      @ForAll("patterns") String pattern,
      @ForAll("times") OffsetDateTime time,
      @ForAll("patterns") String patternBefore) {
    // What came before must not matter, although the finder remembers it.
    finder.leading(format(patternBefore, time));

    LogTime found = finder.leading(format(pattern, time));

    int digits = (int) pattern.chars().filter(letter -> letter == 'S').count();
    int nanos = time.getNano() - time.getNano() % (int) Math.pow(10, 9 - digits);
    Timeline timeline = new Timeline(time.getOffset(), time.getYear(), Instant.EPOCH);
    assertThat(timeline.resolve(found)).isEqualTo(time.withNano(nanos).toInstant());
    assertThat(found.lacksYear()).isEqualTo(!pattern.contains("yyyy"));
    assertThat(found.offset() != null).isEqualTo(pattern.contains("X"));
  }

  @Provide
  Arbitrary<String> patterns() {
    return Arbitraries.of(
        "yyyy-MM-dd'T'HH:mm:ss.SSSSSSSSSXXX' started'",
        "yyyy-MM-dd HH:mm:ss,SSS' - INFO [main] started'",
        "yyyy-MM-dd HH:mm:ss.SSS XX' started'",
        "yyyyMMdd'T'HHmmssXX' started'",
        "yyyy/MM/dd HH:mm:ss' [error] 7#7: failed'",
        "'[WARN ] ['yyyy-MM-dd HH:mm:ss'] slow'",
        "'E, ['yyyy-MM-dd'T'HH:mm:ss.SSSSSS' #7] ERROR'",
        "'level=info ts='yyyy-MM-dd'T'HH:mm:ssXXX' msg=started'",
        "'<34>1 'yyyy-MM-dd'T'HH:mm:ss.SSSXXX' db1 su - - - failed'",
        "MMM ppd HH:mm:ss' db1 sshd[7]: closed'",
        "'['EEE MMM dd HH:mm:ss.SSSSSS yyyy'] [core:error] failed'",
        "'192.0.2.1 - - ['dd/MMM/yyyy:HH:mm:ss XX'] \"GET / HTTP/1.1\" 200 5'",
        "dd-MMM-yyyy HH:mm:ss.SSS' INFO [main] started'",
        "MMM d, yyyy h:mm:ss a' org.example.App main'",
        "dd.MM.yyyy HH:mm:ss' started'",
        "'W'MMdd HH:mm:ss.SSSSSS'       1 main.go:7] slow'",
        "'I'yyyyMMdd HH:mm:ss.SSSSSS' 1 main.cc:7] started'",
        "MM-dd HH:mm:ss.SSS'  17  17 D Window: shown'");
  }

  @Provide
  Arbitrary<OffsetDateTime> times() {
    Arbitrary<ZoneOffset> offsets =
        Arbitraries.of("Z", "+01:00", "-03:30", "+05:45", "+14:00").map(ZoneOffset::of);
    return Arbitraries.randomValue(random -> Instant.EPOCH.plusNanos(random.nextLong(1L << 62)))
        .flatMap(instant -> offsets.map(instant::atOffset));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1700000000.250 17 192.0.2.1 TCP_MISS/200  | 2023-11-14T22:13:20.250Z
          2024-03-01 10:00:00 UTC [7] LOG: ready    | 2024-03-01T10:00:00Z
          2024-03-01 10:00:00.5+01 ready            | 2024-03-01T09:00:00.5Z
          2024-03-01 10:00:00 Zookeeper is up       | 2024-03-01T08:00:00Z
          2024-03-01 10:00:00 -1234 is the balance  | 2024-03-01T08:00:00Z
          2024-03-01\u00a010:00:00 copied           | 2024-03-01T08:00:00Z
          2024-03-01 10:00 up                       | 2024-03-01T08:00:00Z
          2016-12-31T23:59:60Z leap                 | 2016-12-31T23:59:59Z
          2024-03-01T10:00:00.1234567891234Z        | 2024-03-01T10:00:00.123456789Z
          01-APRIL 10:00:00                         |
          01/02/2024 10:00:00 is read in two ways   |
          2024-03-01 25:00:00                       |
          2024-03-01 10:00:75                       |
          1700000000 is an id                       |
          Token expired at 2024-03-01 10:00:00      |
          """)
  void readsOnlyWhatIsPlainlyATime(String line, Instant expected) {
    LogTime time = finder.leading(line);

    Timeline timeline = new Timeline(ZoneOffset.ofHours(2), null, Instant.EPOCH);
    assertThat(time == null ? null : timeline.resolve(time)).isEqualTo(expected);
  }

  private static String format(String pattern, OffsetDateTime time) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).format(time);
  }
}
