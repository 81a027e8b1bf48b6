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
import org.siglake.platform.JsonFaults;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonToken;

/**
 * One JSON object on each line. A line is never parsed and written anew, so its numbers and its
 * order stay as they are: only its time is put in the server's form, and missing labels are added.
 */
final class JsonLog implements LogFormat {
  private static final Pattern OBJECT = Pattern.compile("\\s*\\{\\s*[\"}]");
  private static final Pattern SPREAD_JSON = Pattern.compile("\\s*(\\[\\s*\\{\\s*\".*|[\\[{\\s]+)");

  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][+-]?\\d+)?");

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
  private static final List<String> TEXT_KEYS = List.of("message", "body.text", "raw");
  private static final String LOG = "log";
  private static final List<String> SOURCE_KEYS = List.of("source", "service.name");
  private static final String SOURCETYPE = "sourcetype";

  private final Destination destination;
  private final Timeline timeline;
  private final TimeFinder finder = new TimeFinder();
  private final InstantWriter instants = new InstantWriter();

  /** The keys in which the server itself looks for the time. */
  private final List<String> serverTimeKeys;

  private final List<String> timeKeys;
  private final JsonScanner scanner;
  private long untimedRows;
  private long firstUntimedLine;

  JsonLog(Destination destination, Timeline timeline) {
    this.destination = destination;
    this.timeline = timeline;
    this.serverTimeKeys = List.of(destination.shape().timeKey(), ELASTIC_TIME);
    this.timeKeys = Stream.concat(serverTimeKeys.stream(), OTHER_TIME_KEYS.stream()).toList();
    this.scanner =
        new JsonScanner(
            Stream.of(timeKeys, TEXT_KEYS, SOURCE_KEYS, List.of(LOG, SOURCETYPE))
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
      destination.rows().refuse(line.number(), String.valueOf(e.getMessage()));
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
    DocumentBuilder document = withTime(line, values);
    if (destination.shape().isLikeEvents()) {
      if (SOURCE_KEYS.stream().noneMatch(values::containsKey)) {
        document.put("source", destination.source());
      }
      if (!values.containsKey(SOURCETYPE)) {
        document.put(SOURCETYPE, "json");
      }
      // Left to itself the server would take the whole document, with what was added here.
      if (!hasText(values)) {
        document.put("raw", line.text());
      }
    }
    return document.build();
  }

  private DocumentBuilder withTime(Line line, Map<String, Value> values) {
    String text = line.text();
    Time time = findTime(values);
    String freeKey = freeTimeKey(values);
    if (time == null || (!time.inPlace() && freeKey == null)) {
      firstUntimedLine = untimedRows++ == 0 ? line.number() : firstUntimedLine;
      return DocumentBuilder.extend(text);
    }
    Value value = time.value();
    if (time.written() == null) {
      String epoch = time.inPlace() ? null : new BigDecimal(value.text()).toPlainString();
      return DocumentBuilder.extend(text).put(freeKey, epoch);
    }
    String instant = instants.write(timeline.resolve(time.written()));
    if (!time.inPlace()) {
      return DocumentBuilder.extend(text).put(freeKey, instant);
    }
    return DocumentBuilder.extend(
        text.substring(0, value.start()) + '"' + instant + '"' + text.substring(value.end()));
  }

  /** A key where the server will find a time, and where adding one overwrites nothing. */
  private @Nullable String freeTimeKey(Map<String, Value> values) {
    return serverTimeKeys.stream().filter(key -> !values.containsKey(key)).findFirst().orElse(null);
  }

  private @Nullable Time findTime(Map<String, Value> values) {
    for (String key : timeKeys) {
      Value value = values.get(key);
      if (value != null) {
        boolean inPlace = serverTimeKeys.contains(key);
        boolean string = value.token() == JsonToken.VALUE_STRING;
        LogTime written = string ? finder.whole(value.text().strip()) : null;
        if (written != null || (inPlace ? NUMBER : EPOCH).matcher(value.text()).matches()) {
          return new Time(value, written, inPlace);
        }
      }
    }
    return null;
  }

  /** Shippers also use {@code log} for an object of metadata, which the server passes over. */
  private static boolean hasText(Map<String, Value> values) {
    Value log = values.get(LOG);
    return (log != null && log.token().isScalarValue())
        || TEXT_KEYS.stream().anyMatch(values::containsKey);
  }

  private static String explain(JacksonException e) {
    String problem = JsonFaults.reason(e);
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
