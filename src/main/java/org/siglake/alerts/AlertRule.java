package org.siglake.alerts;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Comparators;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.errors.SiglakeException;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.IndexPattern;
import org.siglake.saved.Definition;
import org.springframework.format.datetime.standard.DurationFormatterUtils;

/**
 * A query that is asked again and again, and when its answer is an alert.
 *
 * @param window how far back a search counts rows
 * @param by the fields by whose values a search counts them
 * @param pending how long an alert must last before it fires
 * @param threshold a number that the value must be above, or a comparison such as {@code "< 1"}
 */
@Schema(requiredProperties = "every")
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(
    value = {"id", "etag", "author", "updated_at", "status"},
    allowGetters = true)
record AlertRule(
    @Nullable String sql,
    @Nullable String logql,
    @Nullable String search,
    @Override @Nullable String index,
    @Nullable String window,
    @Nullable List<String> by,
    String every,
    @JsonProperty("for") @Nullable String pending,
    @Nullable Object threshold,
    Map<String, String> labels,
    Map<String, String> annotations)
    implements Definition {

  private static final Duration LONGEST = Duration.ofDays(30);
  private static final Duration USUAL_WINDOW = Duration.ofMinutes(5);

  /** So that a row which comes just after one evaluation, with a time before it, is in the next. */
  private static final Duration OVERLAP = Duration.ofMinutes(1);

  AlertRule {
    if (Stream.of(sql, logql, search).filter(Objects::nonNull).count() != 1) {
      throw SiglakeException.invalid(
          "A rule needs exactly one of \"sql\", \"search\" and \"logql\".");
    }
    if (search == null && Stream.of(index, window, by).anyMatch(Objects::nonNull)) {
      throw SiglakeException.invalid("\"index\", \"window\" and \"by\" belong to a \"search\".");
    }
    index = index == null ? null : IndexPattern.parse(index).text();
    ConfigJson.require(every, "every");
    Duration interval = duration("every", every, 1);
    if (window != null && duration("window", window, 1).compareTo(interval) < 0) {
      throw SiglakeException.invalid(
          "\"window\" is %s, which is less than \"every\", %s: some rows would never be counted.",
          window, every);
    }
    duration("for", requireNonNullElse(pending, "0s"), 0);
    if (threshold != null
        && Threshold.parse(threshold).isMetOnlyByZero()
        && by != null
        && !by.isEmpty()) {
      throw SiglakeException.invalid(
          "A group without rows does not exist, so this rule could never fire. Leave out \"by\", and search for the one sender.");
    }
    labels = requireNonNullElse(labels, Map.of());
    annotations = requireNonNullElse(annotations, Map.of());
    Labels.check(labels, annotations);
  }

  Duration interval() {
    return duration("every", every, 1);
  }

  Duration lookBack() {
    return window == null
        ? Comparators.max(USUAL_WINDOW, interval().plus(OVERLAP))
        : duration("window", window, 1);
  }

  Duration delay() {
    return duration("for", requireNonNullElse(pending, "0s"), 0);
  }

  /** Without a threshold, each row or series is an alert, and a search needs a row. */
  Optional<Threshold> condition() {
    return Optional.ofNullable(threshold)
        .or(() -> Optional.ofNullable(search).map(any -> 0))
        .map(Threshold::parse);
  }

  @Override
  public String query() {
    return Stream.of(sql, logql, search).filter(Objects::nonNull).collect(Collectors.joining());
  }

  private static Duration duration(String key, String text, int leastSeconds) {
    Duration duration;
    try {
      duration = DurationFormatterUtils.detectAndParse(text);
    } catch (IllegalArgumentException e) {
      duration = Duration.ofSeconds(-1);
    }
    if (duration.toSeconds() < leastSeconds
        || duration.compareTo(LONGEST) > 0
        || duration.toNanosPart() != 0
        || text.matches("[1-9]\\d*")) {
      throw SiglakeException.invalid(
          "\"%s\" is \"%s\", but must be whole seconds from %ds to 30d, such as 30s, 5m or 1h30m.",
          key, text, leastSeconds);
    }
    return duration;
  }
}
