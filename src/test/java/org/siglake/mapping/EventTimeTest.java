package org.siglake.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.siglake.bytes.ByteBuilder;

class EventTimeTest {
  private static final long FIRST_OF_1678 = -9_214_560_000_000_000_000L;

  private static long parse(String text) {
    return EventTime.parse(new ByteBuilder().append(text));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2026-10-01T08:00:00Z                  | 2026-10-01T08:00:00Z
          2026-10-01t08:00:00z                  | 2026-10-01T08:00:00Z
          2026-10-01T09:00:00.5+0100            | 2026-10-01T08:00:00.5Z
          2026-10-01 08:00:00.5                 | 2026-10-01T08:00:00.5Z
          2026-10-01 10:00:00,25 +02:00         | 2026-10-01T08:00:00.25Z
          2026-10-01T03:00:00-05                | 2026-10-01T08:00:00Z
          2026-10-01T08:00:00.1234567899999Z    | 2026-10-01T08:00:00.123456789Z
          01/Oct/2026:10:00:00 +0200            | 2026-10-01T08:00:00Z
          2026-10-01 10:00:00.25 +0200 CEST     | 2026-10-01T08:00:00.250Z
          2026-10-01 08:00:00 +0000 UTC m=+0.01 | 2026-10-01T08:00:00Z
          2026-10-01 08:00:00 UTC               | 2026-10-01T08:00:00Z
          2026-10-01T08:00                      | 2026-10-01T08:00:00Z
          2024-02-29                            | 2024-02-29T00:00:00Z
          2016-12-31T23:59:60Z                  | 2017-01-01T00:00:00Z
          1678-01-01T00:00:00Z                  | 1678-01-01T00:00:00Z
          1790000000                            | 2026-09-21T14:13:20Z
          1790000000.123456                     | 2026-09-21T14:13:20.123456Z
          1790000000123                         | 2026-09-21T14:13:20.123Z
          1790000000123.456                     | 2026-09-21T14:13:20.123456Z
          1790000000123456                      | 2026-09-21T14:13:20.123456Z
          1790000000123456789                   | 2026-09-21T14:13:20.123456789Z
          1.79E9                                | 2026-09-21T14:13:20Z
          0                                     | 1970-01-01T00:00:00Z
          -0.5                                  | 1969-12-31T23:59:59.5Z
          """)
  void readsExactly(String text, Instant expected) {
    assertThat(parse(text)).isEqualTo(EventTime.toNanos(expected));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "…",
        "-",
        "yesterday",
        "2026-02-29T00:00:00Z",
        "2026-13-01",
        "2026-00-01",
        "2026-10-01T24:00:00Z",
        "2026-10-01T08:00:00.Z",
        "2026-10-01T08:00:00Z!",
        "2026-10-01T",
        "2026-10-01T08:00:00+1",
        "1677-12-31T23:59:59Z",
        "2263-01-01T00:00:00Z",
        "0001-01-01T00:00:00Z",
        "99999999999",
        "18446744073709551615",
        "1e999",
        "1e999999999"
      })
  void findsNoTimeIn(String text) {
    assertThat(parse(text)).isEqualTo(EventTime.UNUSABLE);
  }

  @Property
  void readsAnyInstantInAnyZone(
      @ForAll @LongRange(min = FIRST_OF_1678) long nanos,
      @ForAll @IntRange(min = -1080, max = 1080) int offsetMinutes) {
    OffsetDateTime time =
        Instant.EPOCH.plusNanos(nanos).atOffset(ZoneOffset.ofTotalSeconds(offsetMinutes * 60));
    assertThat(parse(DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time))).isEqualTo(nanos);
  }

  @Property
  void readsATimeSince1974InEveryUnit(
      @ForAll @LongRange(min = 126_230_400_000_000_000L) long nanos,
      @ForAll @IntRange(max = 3) int unit) {
    assertThat(parse(BigDecimal.valueOf(nanos, unit * 3).toPlainString())).isEqualTo(nanos);
  }
}
