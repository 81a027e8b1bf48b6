package org.siglake.client.format;

import static org.siglake.client.format.Counts.count;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.client.format.JsonScanner.Value;
import org.siglake.client.input.Line;
import org.siglake.client.time.LogTime;
import org.siglake.client.time.TimeFinder;
import org.siglake.client.time.Timeline;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonToken;

/**
 * One JSON object on each line. A line is never parsed and written anew, so its numbers and its
 * order stay as they are: only its time is put in the server's form, and missing labels are added.
 */
final class JsonLog implements LogFormat {
  private static final Pattern OBJECT = Pattern.compile("\\s*\\{\\s*[\"}]");
  private static final Pattern SPREAD_JSON = Pattern.compile("\\s*(\\[\\s*\\{\\s*\".*|[\\[{\\s]+)");

  /** Seconds to nanoseconds since 2001. A smaller number under "time" is likely a duration. */
  private static final Pattern EPOCH =
      Pattern.compile("\\d{10,19}(\\.\\d+)?|\\d\\.\\d+[eE]\\+?0?9");

  private static final String ELASTIC_TIME = "@timestamp";
  private static final List<String> OTHER_TIME_KEYS =
      List.of(
          "timestamp",
          "time",
          "ts",
          "@t",
          "t",
          "t.$date",
          "datetime",
          "date",
          "asctime",
          "Timestamp",
          "Time",
          "eventTime",
          "timeMillis",
          "time_iso8601",
          "time_local",
          "__REALTIME_TIMESTAMP");
  private static final List<String> TEXT_KEYS = List.of("message", "log", "body.text", "raw");
  private static final List<String> SOURCE_KEYS = List.of("source", "service.name");
  private static final String SOURCETYPE = "sourcetype";

  private final Destination destination;
  private final Timeline timeline;
  private final TimeFinder finder = new TimeFinder();

  /** The keys in which the server itself looks for the time. */
  private final List<String> serverTimeKeys;

  private final JsonScanner scanner;
  private long untimedRows;
  private long firstUntimedLine;

  JsonLog(Destination destination, Timeline timeline) {
    this.destination = destination;
    this.timeline = timeline;
    this.serverTimeKeys = List.of(destination.shape().timeKey(), ELASTIC_TIME);
    this.scanner =
        new JsonScanner(
            Stream.of(serverTimeKeys, OTHER_TIME_KEYS, TEXT_KEYS, SOURCE_KEYS, List.of(SOURCETYPE))
                .flatMap(List::stream)
                .toList());
  }

  static boolean recognises(List<Line> sample) throws IOException {
    if (!sample.isEmpty() && SPREAD_JSON.matcher(sample.get(0).text()).matches()) {
      throw new IOException(
          "It is a JSON array or indented JSON. Put one object on each line, as"
              + " `jq -c 'if type == \"array\" then .[] else . end'` does.");
    }
    TimeFinder finder = new TimeFinder();
    List<String> texts = sample.stream().map(Line::text).toList();
    long objects = texts.stream().filter(text -> OBJECT.matcher(text).lookingAt()).count();
    long timed = texts.stream().filter(text -> finder.leading(text) != null).count();
    // A text log may print an object below each of its lines.
    return objects > timed && 2 * objects >= sample.size();
  }

  @Override
  public @Nullable LogTime timeOf(Line line) {
    try {
      Time time = findTime(scanner.scan(line.text()));
      return time == null ? null : time.written();
    } catch (JacksonException e) {
      return null;
    }
  }

  @Override
  public void accept(Line line) {
    try {
      destination.rows().send(line.number(), document(line));
    } catch (JacksonException e) {
      destination.rows().refuse(line.number(), explain(e));
    } catch (DateTimeException e) {
      destination.rows().refuse(line.number(), e.getMessage());
    }
  }

  @Override
  public List<String> notes() {
    return untimedRows == 0
        ? List.of()
        : List.of(
            "Found no time in %s, first on line %s. Such rows get the time of their arrival."
                .formatted(count(untimedRows, "row"), firstUntimedLine));
  }

  private String document(Line line) {
    Map<String, Value> values = scanner.scan(line.text());
    JsonText document = withTime(line, findTime(values));
    if (destination.shape().isLikeEvents()) {
      if (SOURCE_KEYS.stream().noneMatch(values::containsKey)) {
        document.put("source", destination.source());
      }
      if (!values.containsKey(SOURCETYPE)) {
        document.put(SOURCETYPE, "json");
      }
      // Left to itself the server would take the whole document, with what was added here.
      if (TEXT_KEYS.stream().map(values::get).noneMatch(JsonLog::isScalar)) {
        document.put("raw", line.text());
      }
    }
    return document.build();
  }

  private JsonText withTime(Line line, @Nullable Time time) {
    String text = line.text();
    if (time == null) {
      firstUntimedLine = untimedRows++ == 0 ? line.number() : firstUntimedLine;
      return JsonText.extend(text);
    }
    Value value = time.value();
    if (time.written() == null) {
      String epoch = time.inPlace() ? null : new BigDecimal(value.text()).toPlainString();
      return JsonText.extend(text).put(serverTimeKeys.get(0), epoch);
    }
    String instant = timeline.resolve(time.written()).toString();
    if (!time.inPlace()) {
      return JsonText.extend(text).put(serverTimeKeys.get(0), instant);
    }
    return JsonText.extend(
        text.substring(0, value.start()) + '"' + instant + '"' + text.substring(value.end()));
  }

  private @Nullable Time findTime(Map<String, Value> values) {
    for (String key : serverTimeKeys) {
      Value value = values.get(key);
      // Even a value that is no time settles it, because another would have to overwrite it.
      if (value != null) {
        LogTime written = written(value);
        boolean epoch = written == null && value.text().matches("-?\\d+(\\.\\d+)?([eE].*)?");
        return written != null || epoch ? new Time(value, written, true) : null;
      }
    }
    for (String key : OTHER_TIME_KEYS) {
      Value value = values.get(key);
      if (value != null) {
        LogTime written = written(value);
        if (written != null || EPOCH.matcher(value.text()).matches()) {
          return new Time(value, written, false);
        }
      }
    }
    return null;
  }

  private @Nullable LogTime written(Value value) {
    return value.token() == JsonToken.VALUE_STRING ? finder.whole(value.text().strip()) : null;
  }

  private static boolean isScalar(@Nullable Value value) {
    return value != null && value.token().isScalarValue();
  }

  private static String explain(JacksonException e) {
    // After the first clause Jackson describes its own state and settings.
    String problem = e.getOriginalMessage().split(":| \\(", 2)[0];
    return e.getLocation() == null
        ? "Not a JSON object: %s.".formatted(problem)
        : "Not a JSON object: %s at column %s.".formatted(problem, e.getLocation().getColumnNr());
  }

  /**
   * @param written null for an epoch number, which the server reads exactly
   * @param inPlace whether it stands under a key that the server reads
   */
  private record Time(Value value, @Nullable LogTime written, boolean inPlace) {}
}
