package org.siglake.loki.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.math.LongMath;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.siglake.errors.ErrorCode;
import org.siglake.errors.SiglakeException;
import org.siglake.logql.metric.Steps;
import org.siglake.logql.pipeline.LabelMatcher;
import org.siglake.logql.syntax.LogQl;
import org.siglake.logql.text.Quantity;
import org.siglake.mapping.EventTime;
import org.siglake.query.QueryCall;
import org.siglake.query.http.HttpQueries;
import org.siglake.sql.Period;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;
import org.springframework.web.util.UriComponentsBuilder;

/** The parameters of a request, from its query string or its form. An empty one is left out. */
record LokiRequest(HttpServletRequest http, MultiValueMap<String, String> parameters, Instant now) {
  static final int MAX_LINES = 5000;
  static final int MAX_STEPS = 11_000;
  static final Duration MAX_LENGTH = Duration.ofHours(721);

  private static final int MAX_FORM_BYTES = 256 * 1024;
  private static final long SECOND = Duration.ofSeconds(1).toNanos();
  private static final int DEFAULT_STEPS = 250;
  private static final int DIGITS_OF_SECONDS = 10;
  private static final Duration LONGEST = Duration.ofDays(3650);

  /** They leave room in a long for a range, an offset and a step. */
  private static final Range<Instant> TIMES =
      Range.closed(Instant.parse("1710-01-01T00:00:00Z"), Instant.parse("2230-01-01T00:00:00Z"));

  /** Also describes the request to the audit. */
  static LokiRequest read(HttpServletRequest http, QueryCall call, Instant now) throws IOException {
    MultiValueMap<String, String> parameters = new LinkedMultiValueMap<>();
    http.getParameterMap().forEach((name, values) -> parameters.addAll(name, List.of(values)));
    byte[] form = http.getInputStream().readNBytes(MAX_FORM_BYTES + 1);
    if (form.length > MAX_FORM_BYTES) {
      throw ErrorCode.TOO_LARGE.error("A form may have %d bytes.", MAX_FORM_BYTES);
    }
    try {
      UriComponentsBuilder.newInstance()
          .query(new String(form, UTF_8))
          .build()
          .getQueryParams()
          .forEach(
              (name, values) ->
                  values.forEach(
                      value ->
                          parameters.add(decode(name), decode(requireNonNullElse(value, "")))));
    } catch (IllegalArgumentException e) {
      throw ErrorCode.INVALID_INPUT.error(e, "The body is not a form: write a % as %25.");
    }
    call.describe(
        HttpQueries.describe(
            Maps.transformValues(parameters, values -> values.toArray(String[]::new))));
    return new LokiRequest(http, parameters, now);
  }

  private static String decode(String text) {
    return URLDecoder.decode(text, UTF_8);
  }

  List<String> all(String name) {
    return parameters.getOrDefault(name, List.of());
  }

  Optional<String> text(String name) {
    return Optional.ofNullable(parameters.getFirst(name)).filter(text -> !text.isBlank());
  }

  String query() {
    return text("query")
        .orElseThrow(
            () -> SiglakeException.invalid("Give a query, such as query={service_name=\"api\"}."));
  }

  /** That of {@code query}, or one that matches every stream. */
  List<LabelMatcher> selector() {
    return text("query").map(LogQl::parseMatchers).orElse(List.of());
  }

  long time(String name) {
    return text(name).map(text -> parseTime(name, text)).orElseGet(() -> EventTime.toNanos(now));
  }

  Period period() {
    long end = time("end");
    long since = duration("since").orElse(Duration.ofHours(1).toNanos());
    long start =
        text("start").isPresent() ? time("start") : Math.min(end, EventTime.toNanos(now)) - since;
    if (end < start) {
      throw SiglakeException.invalid("end is before start.");
    }
    return new Period(start, end);
  }

  /** As {@link #period}, for a query that reads lines. */
  Period limitedPeriod() {
    Period period = period();
    if (LongMath.saturatedSubtract(period.to(), period.from()) > MAX_LENGTH.toNanos()) {
      throw SiglakeException.invalid(
          "From start to end there may be %d hours at most. SQL has no such limit.",
          MAX_LENGTH.toHours());
    }
    return period;
  }

  long step() {
    Period period = period();
    return duration("step")
        .orElse(
            Math.max(
                    1,
                    LongMath.saturatedSubtract(period.to(), period.from()) / SECOND / DEFAULT_STEPS)
                * SECOND);
  }

  /** From the multiple of the step at or before the start to that at or after the end. */
  Steps steps() {
    Period period = limitedPeriod();
    long step = step();
    if (step % TimeUnit.MICROSECONDS.toNanos(1) != 0) {
      throw SiglakeException.invalid("step must be whole microseconds.");
    }
    if ((period.to() - period.from()) / step > MAX_STEPS) {
      throw SiglakeException.invalid(
          "From start to end there may be %d steps at most. Take a longer step.", MAX_STEPS);
    }
    long first = Math.floorDiv(period.from(), step);
    return new Steps(
        first * step,
        step,
        (int) (LongMath.divide(period.to(), step, RoundingMode.CEILING) - first + 1));
  }

  int count(String name, int byDefault, int most) {
    Integer count =
        text(name).map(text -> requireNonNullElse(Ints.tryParse(text), 0)).orElse(byDefault);
    if (count < 1 || count > most) {
      throw SiglakeException.invalid(
          "%s is \"%s\", but must be a whole number from 1 to %d.",
          name, parameters.getFirst(name), most);
    }
    return count;
  }

  /** Whether a parameter has the second of its two values, and not the first or none. */
  boolean hasOther(String name, String usual, String other) {
    String value = text(name).orElse(usual);
    if (!value.equalsIgnoreCase(usual) && !value.equalsIgnoreCase(other)) {
      throw SiglakeException.invalid(
          "%s is \"%s\", but must be %s or %s.", name, value, usual, other);
    }
    return value.equalsIgnoreCase(other);
  }

  /** For a parameter of Loki's that would change the answer. */
  void refuse(String name) {
    if (text(name).filter(text -> !text.matches("0+(\\.0*)?[a-z]*")).isPresent()) {
      throw SiglakeException.invalid("The parameter %s is not supported.", name);
    }
  }

  boolean categorizesLabels() {
    return header("X-Loki-Response-Encoding-Flags").contains("categorize-labels");
  }

  boolean isFromDrilldown() {
    return header("X-Query-Tags").contains("grafana-lokiexplore-app");
  }

  private String header(String name) {
    return requireNonNullElse(http.getHeader(name), "").toLowerCase(Locale.ROOT);
  }

  private Optional<Long> duration(String name) {
    return text(name)
        .map(
            text -> {
              long nanos =
                  Quantity.nanos(text).orElseGet(() -> Quantity.nanos(text + "s").orElse(0));
              if (nanos <= 0 || nanos > LONGEST.toNanos()) {
                throw SiglakeException.invalid(
                    "%s is \"%s\", but must be seconds or a duration such as 1m, above zero and up to ten years.",
                    name, text);
              }
              return nanos;
            });
  }

  private static long parseTime(String name, String text) {
    Optional<Instant> time;
    if (text.matches("-?\\d{1,%d}(\\.\\d{0,30})?".formatted(DIGITS_OF_SECONDS))) {
      BigDecimal seconds = new BigDecimal(text);
      time =
          Optional.of(
              Instant.ofEpochSecond(
                  seconds.longValue(),
                  seconds.remainder(BigDecimal.ONE).movePointRight(9).longValue()));
    } else if (text.matches("-?[\\d.]+")) {
      time = Optional.ofNullable(Longs.tryParse(text)).map(Instant.EPOCH::plusNanos);
    } else {
      time = EventTime.tryParse(text);
    }
    return time.filter(TIMES)
        .map(EventTime::toNanos)
        .orElseThrow(
            () ->
                SiglakeException.invalid(
                    "%s is \"%s\", but must be seconds or nanoseconds since 1970, or RFC 3339, between the years 1710 and 2230.",
                    name, text));
  }
}
