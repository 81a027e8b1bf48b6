package org.siglake.jaeger;

import com.google.common.base.CaseFormat;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Range;
import com.google.common.primitives.Longs;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.logql.text.Quantity;
import org.siglake.mapping.EventTime;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** The parameters of a request, each of which may also be named in snake case. */
record JaegerRequest(HttpServletRequest http, Instant now) {
  private static final Range<Instant> TIMES =
      Range.closed(Instant.EPOCH, Instant.parse("2262-01-01T00:00:00Z"));

  /** Empty if it is not given. */
  String text(String name) {
    return all(name).findFirst().orElse("");
  }

  Stream<String> all(String name) {
    return Stream.of(name, CaseFormat.LOWER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, name))
        .distinct()
        .map(http::getParameterValues)
        .filter(Objects::nonNull)
        .flatMap(Stream::of)
        .filter(value -> !value.isEmpty());
  }

  Optional<Long> number(String name) {
    return read(name, "a whole number", text -> Optional.ofNullable(Longs.tryParse(text)));
  }

  Optional<Instant> time(String name, ChronoUnit unit) {
    return read(
        name,
        "the %s since 1970".formatted(unit == ChronoUnit.MICROS ? "microseconds" : "milliseconds"),
        text ->
            Optional.ofNullable(Longs.tryParse(text))
                .map(count -> Instant.EPOCH.plus(count, unit))
                .filter(TIMES));
  }

  Optional<Instant> time(String name) {
    return read(name, "a time in RFC 3339", text -> EventTime.tryParse(text).filter(TIMES));
  }

  @Nullable Long nanos(String name) {
    return read(
            name,
            "a duration such as 1.5s",
            text -> Quantity.nanos(text).stream().boxed().findFirst())
        .filter(nanos -> nanos != 0)
        .orElse(null);
  }

  /** From a JSON object, or from pairs as in {@code a:b,c:d}. */
  Map<String, String> tags(String name) {
    Map<String, String> tags = new TreeMap<>();
    for (String text : all(name).toList()) {
      try {
        if (text.stripLeading().startsWith("{")) {
          JsonMapper.shared()
              .readTree(text)
              .properties()
              .forEach(tag -> tags.put(tag.getKey(), JaegerJson.text(tag.getValue())));
        } else {
          tags.putAll(
              Splitter.on(',').withKeyValueSeparator(Splitter.on(':').limit(2)).split(text));
        }
      } catch (JacksonException | IllegalArgumentException e) {
        throw SiglakeException.invalid(
            "%s must be a JSON object, such as {\"error\":\"true\"}, or pairs such as error:true,a:b.",
            name);
      }
    }
    return tags;
  }

  /** With the zeros in front that some clients leave out. */
  static String traceId(String given) {
    if (!given.matches("\\p{XDigit}{1,32}")) {
      throw SiglakeException.invalid(
          "\"%s\" is no trace id, which has up to 32 hexadecimal digits.", given);
    }
    return Strings.padStart(given.toLowerCase(Locale.ROOT), 32, '0');
  }

  private <T> Optional<T> read(String name, String form, Function<String, Optional<T>> parser) {
    return all(name)
        .findFirst()
        .map(
            text ->
                parser
                    .apply(text)
                    .orElseThrow(
                        () ->
                            SiglakeException.invalid(
                                "%s is \"%s\", but must be %s.", name, text, form)));
  }
}
