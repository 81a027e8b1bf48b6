package org.siglake.client.format;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.siglake.mapping.DocMapping.SHIPPER_TIME;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.client.format.JsonScanner.Value;
import org.siglake.client.input.Line;
import org.siglake.client.time.LogTime;
import org.siglake.client.time.TimeFinder;
import org.siglake.client.time.TimeOptions;
import org.siglake.client.time.TimeReading;
import org.siglake.client.time.TimeValues;
import org.siglake.client.time.Timeline;
import org.siglake.errors.JsonFaults;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.EventTime;
import org.siglake.mapping.sender.SenderKey;
import org.siglake.mapping.sender.SenderKeys;
import org.siglake.model.TimeText;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonToken;

/**
 * One JSON object on each line. A line is never parsed and written anew, so its numbers and its
 * order stay as they are: only its time is put in the server's form, and missing labels are added.
 */
public final class JsonLog implements LogFormat {
  private static final Pattern OBJECT = Pattern.compile("\\s*\\{\\s*[\"}]");

  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][+-]?\\d+)?");

  private final Destination destination;
  private final Timeline timeline;
  private final DocumentShape shape;
  private final TimeOptions options;
  private final TimeFinder finder;
  private final TimeReading given;

  /** The index's own key for the time. */
  private final String timeKey;

  private final boolean prefersShipperTime;
  private final boolean likeEvents;

  /** The keys in which the server itself looks for the time, in its order. */
  private final List<String> serverTimeKeys;

  private final List<String> timeKeys;
  private final JsonScanner scanner;
  private final FileLabels labels;
  private final Occurrences untimed = new Occurrences();

  /**
   * @throws IOException if the first lines show that the times would be lost
   */
  public JsonLog(List<Line> sample, TimeOptions options, Destination destination, Timeline timeline)
      throws IOException {
    this.destination = destination;
    this.timeline = timeline;
    this.options = options;
    this.finder = new TimeFinder(options.pattern());
    this.given = requireNonNullElse(options.pattern(), new TimeValues());
    DocumentShape expected =
        destination.index().find().orElseGet(() -> new DocumentShape(BuiltInTables.EVENTS));
    this.timeKey = expected.timeKey();
    this.prefersShipperTime = expected.prefersShipperTime();
    this.likeEvents = expected.resemblesEvents();
    this.serverTimeKeys =
        prefersShipperTime ? List.of(SHIPPER_TIME, timeKey) : List.of(timeKey, SHIPPER_TIME);
    this.timeKeys =
        Stream.concat(serverTimeKeys.stream(), SenderKeys.TIME.stream().map(SenderKey::path))
            .distinct()
            .toList();
    this.scanner =
        new JsonScanner(Stream.concat(timeKeys.stream(), options.fields().stream()).toList());
    this.labels = new FileLabels(destination.source(), "json");
    TimeChecks.requireReadable(
        sample.stream().flatMap(this::unreadTime).toList(), sample.size(), options);
    this.shape = destination.index().findOrCreate(BuiltInTables.EVENTS.docMapping());
  }

  /** What stands where the time should be, if the line has none that can be read. */
  private Stream<String> unreadTime(Line line) {
    try {
      Map<String, Value> values = scanner.scan(line.text());
      if (findTime(values) != null) {
        return Stream.empty();
      }
      String text = joined(options.fields().isEmpty() ? timeKeys : options.fields(), values);
      return Stream.of(text.isEmpty() ? line.text() : text);
    } catch (JacksonException e) {
      return Stream.of(line.text());
    }
  }

  public static boolean recognises(List<Line> sample) {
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
    return untimed
        .note(
            "Found no time in %s. Such rows get the time of their arrival. Name its place with --time-field."
                ::formatted)
        .toList();
  }

  private String document(Line line) {
    Map<String, Value> values = scanner.scan(line.text());
    DocumentBuilder document = withTime(line, values);
    if (shape.resemblesEvents()) {
      labels.addWithText(line.text(), document);
    }
    return document.build();
  }

  private DocumentBuilder withTime(Line line, Map<String, Value> values) {
    String text = line.text();
    Time time = findTime(values);
    if (time == null) {
      untimed.add(line.number());
      return DocumentBuilder.extend(text);
    }
    Value value = time.value();
    if (time.written() == null && time.inPlace()) {
      return DocumentBuilder.extend(text);
    }
    String instant =
        time.written() == null
            ? new BigDecimal(value.text()).toPlainString()
            : TimeText.exact(timeline.resolve(time.written()));
    if (time.inPlace()) {
      return DocumentBuilder.extend(
          text.substring(0, value.start()) + '"' + instant + '"' + text.substring(value.end()));
    }
    String key = options.fields().isEmpty() ? freeTimeKey(values) : winningKey(values);
    // Of two members with one key the server takes the last, so the first needs another key.
    Value displaced = values.get(key);
    return DocumentBuilder.extend(text)
        .put(key + "_2", displaced == null ? null : displaced.text())
        .put(key, instant);
  }

  /** The key whose time the server takes, whatever else the document has. */
  private String winningKey(Map<String, Value> values) {
    return prefersShipperTime && values.containsKey(SHIPPER_TIME) ? SHIPPER_TIME : timeKey;
  }

  /** A key where the server will find a time, if possible one where that displaces nothing. */
  private String freeTimeKey(Map<String, Value> values) {
    return Stream.of(timeKey, SHIPPER_TIME)
        .filter(key -> !values.containsKey(key))
        .findFirst()
        .orElseGet(() -> winningKey(values));
  }

  private static String joined(List<String> keys, Map<String, Value> values) {
    return keys.stream()
        .distinct()
        .map(values::get)
        .filter(Objects::nonNull)
        .map(value -> value.text().strip())
        .collect(joining(" "));
  }

  private @Nullable Time givenTime(Map<String, Value> values) {
    Value first = values.get(options.fields().get(0));
    LogTime written = given.read(joined(options.fields(), values));
    if (first == null || written == null) {
      return null;
    }
    boolean string = first.token() == JsonToken.VALUE_STRING;
    return new Time(first, written, string && options.fields().equals(List.of(winningKey(values))));
  }

  private @Nullable Time findTime(Map<String, Value> values) {
    if (!options.fields().isEmpty()) {
      return givenTime(values);
    }
    for (String key : timeKeys) {
      Value value = values.get(key);
      if (value != null) {
        boolean inPlace = serverTimeKeys.contains(key);
        boolean string = value.token() == JsonToken.VALUE_STRING;
        LogTime written =
            string || options.pattern() != null ? finder.whole(value.text().strip()) : null;
        if (written != null || isEpoch(value.text(), inPlace)) {
          return new Time(value, written, inPlace);
        }
      }
    }
    return null;
  }

  private boolean isEpoch(String text, boolean inPlace) {
    if (!NUMBER.matcher(text).matches()) {
      return false;
    }
    return inPlace
        ? !(likeEvents && Double.parseDouble(text) < EventTime.SMALLEST_EPOCH)
        : EventTime.isMoment(text, timeline.startOfImport());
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
