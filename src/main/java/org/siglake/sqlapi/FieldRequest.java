package org.siglake.sqlapi;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.siglake.errors.SiglakeException;
import org.siglake.http.LimitParameter;
import org.siglake.mapping.Access;
import org.siglake.patterns.RowChoice;
import org.siglake.search.TimeValue;
import org.siglake.sql.FieldScope;

/** The query string of a route about fields. A parameter that is empty counts as left out. */
record FieldRequest(Map<String, String> parameters) {
  static final String INDEX = "index";
  static final String START = "start";
  static final String END = "end";
  static final String FIELD = "field";
  static final String SEARCH = "search";
  static final String WHERE = "where";
  static final String STEP = "step";
  static final String PREFIX = "prefix";
  static final String LIMIT = "limit";
  static final String ALLOW_PARTIAL = "allow_partial";

  static final List<String> OF_LIST = List.of(INDEX, START, END, PREFIX, LIMIT, ALLOW_PARTIAL);
  static final List<String> OF_VALUES =
      List.of(INDEX, FIELD, SEARCH, START, END, PREFIX, LIMIT, ALLOW_PARTIAL);

  static final List<String> OF_PATTERNS = List.of(INDEX, SEARCH, WHERE, START, END, STEP, LIMIT);
  static final List<String> OF_DIFFERENCES = List.of(INDEX, SEARCH, WHERE, START, END, LIMIT);

  static FieldRequest parse(Map<String, String[]> given, List<String> known) {
    Map<String, String> parameters = new HashMap<>();
    given.forEach(
        (name, values) -> {
          if (!known.contains(name)) {
            throw SiglakeException.invalid(
                "Unknown parameter \"%s\". The parameters are %s.", name, String.join(", ", known));
          }
          if (values.length > 1) {
            throw SiglakeException.invalid(
                "The parameter \"%s\" is given %d times. Give it once.", name, values.length);
          }
          if (!values[0].isEmpty()) {
            parameters.put(name, values[0]);
          }
        });
    return new FieldRequest(parameters);
  }

  FieldScope scope(Access access, int defaultLimit, Instant now) {
    return new FieldScope(
        access,
        parameters.getOrDefault(INDEX, "*"),
        TimeValue.range(parameters.get(START), parameters.get(END), now),
        parameters.getOrDefault(PREFIX, ""),
        LimitParameter.parse(parameters.getOrDefault(LIMIT, Integer.toString(defaultLimit))),
        allowsPartial());
  }

  String field() {
    String field = parameters.get(FIELD);
    if (field == null || field.equals("*")) {
      throw SiglakeException.invalid(
          "Name one field whose values to count, as in field=service.name. GET /api/v1/fields lists them.");
    }
    return field;
  }

  String search() {
    return parameters.getOrDefault(SEARCH, "");
  }

  RowChoice rows() {
    return new RowChoice(
        parameters.getOrDefault(INDEX, "*"), search(), parameters.getOrDefault(WHERE, ""));
  }

  /** Nothing if the counts are not wanted over time. */
  Optional<Duration> step() {
    String text = parameters.get(STEP);
    if (text != null && !text.matches("[1-9][0-9]{0,8}")) {
      throw SiglakeException.invalid(
          "step is \"%s\", but must be a whole number of seconds from 1 to 999999999.", text);
    }
    return Optional.ofNullable(text).map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)));
  }

  private boolean allowsPartial() {
    String text = parameters.getOrDefault(ALLOW_PARTIAL, "false");
    if (!text.equals("true") && !text.equals("false")) {
      throw SiglakeException.invalid("allow_partial is \"%s\", but must be true or false.", text);
    }
    return text.equals("true");
  }
}
