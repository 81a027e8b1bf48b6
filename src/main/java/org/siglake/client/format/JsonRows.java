package org.siglake.client.format;

import static java.util.stream.Collectors.joining;
import static org.siglake.mapping.DocMapping.SHIPPER_TIME;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.siglake.client.format.JsonScanner.Value;
import org.siglake.client.input.Line;
import org.siglake.client.time.LogTime;
import org.siglake.client.time.TimeGrammar;
import org.siglake.client.time.TimeOptions;
import org.siglake.mapping.EventTime;
import org.siglake.mapping.sender.SenderKey;
import org.siglake.mapping.sender.SenderKeys;
import org.siglake.model.TimeText;
import tools.jackson.core.JsonToken;

/**
 * Makes rows of lines that are JSON objects. A line is never parsed and written anew, so its
 * numbers and its order stay as they are: only its time is put in the server's form, and labels are
 * added. Not thread-safe.
 */
final class JsonRows {
  private static final Pattern NOT_FINITE =
      Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|(NaN|-?Infinity)");

  private final DocumentShape shape;
  private final TimeOptions options;
  private final TimeGrammar grammar;

  /** The keys in which the server itself looks for the time, in its order. */
  private final List<String> serverKeys;

  private final List<String> timeKeys;
  private final JsonScanner scanner;
  private final FileLabels labels = new FileLabels("json");

  /** A valid object, with the key of its time and what stands there. */
  record Parsed(
      String text, Map<String, Value> values, @Nullable LogTime time, String key, String written) {}

  JsonRows(DocumentShape shape, TimeOptions options) {
    this.shape = shape;
    this.options = options;
    this.grammar = new TimeGrammar(options.pattern());
    List<String> keys = List.of(shape.timeKey(), SHIPPER_TIME);
    this.serverKeys = shape.prefersShipperTime() ? Lists.reverse(keys) : keys;
    this.timeKeys =
        Stream.concat(serverKeys.stream(), SenderKeys.TIME.stream().map(SenderKey::path)).toList();
    this.scanner =
        new JsonScanner(Stream.concat(timeKeys.stream(), options.fields().stream()).toList());
  }

  /** Throws a {@link JacksonException} unless the line is one object. NaN becomes a string. */
  Parsed parse(String line) {
    String text =
        line.contains("NaN") || line.contains("Infinity")
            ? NOT_FINITE.matcher(line).replaceAll(it -> it.group(1) == null ? "$0" : "\"$1\"")
            : line;
    Map<String, Value> values = scanner.scan(text);
    if (!options.fields().isEmpty()) {
      Stream<Value> parts = options.fields().stream().map(values::get).filter(Objects::nonNull);
      String joined = parts.map(value -> value.text().strip()).collect(joining(" "));
      return new Parsed(text, values, grammar.value(joined), options.fields().get(0), joined);
    }
    for (String key : timeKeys) {
      Value value = values.get(key);
      LogTime time = value == null ? null : timeIn(value.text().strip(), serverKeys.contains(key));
      if (value != null && time != null) {
        return new Parsed(text, values, time, key, value.text().strip());
      }
    }
    return new Parsed(text, values, null, "", "");
  }

  /** A number counts where it would for the server. */
  private @Nullable LogTime timeIn(String value, boolean serverKey) {
    LogTime written = grammar.moment(value);
    Double number = written == null ? Doubles.tryParse(value) : null;
    if (number == null) {
      return written;
    }
    boolean counts =
        serverKey
            ? !shape.resemblesEvents() || number >= EventTime.SMALLEST_EPOCH
            : EventTime.isMoment(value, options.clock().instant());
    return counts ? TimeGrammar.ofEpoch(value, 0) : null;
  }

  /** Takes the row's time, or null to leave that to the server. */
  String document(Parsed object, Line.Envelope envelope, @Nullable Instant time, String source) {
    DocumentBuilder document =
        time == null
            ? DocumentBuilder.extend(object.text())
            : withTime(object, TimeText.exact(time));
    Maps.filterKeys(envelope.fields(), shape::keeps).forEach(document::putDefault);
    if (shape.resemblesEvents()) {
      labels.addWithText(object.text(), source, document);
    }
    return document.build();
  }

  private DocumentBuilder withTime(Parsed object, String time) {
    String text = object.text();
    Value own = object.values().get(object.key());
    boolean chosen = !options.fields().isEmpty();
    String winner =
        shape.prefersShipperTime() && object.values().containsKey(SHIPPER_TIME)
            ? SHIPPER_TIME
            : shape.timeKey();
    boolean inPlace =
        chosen ? options.fields().equals(List.of(winner)) : serverKeys.contains(object.key());
    if (own != null && inPlace && own.token() == JsonToken.VALUE_STRING) {
      return DocumentBuilder.extend(
          text.substring(0, own.start()) + '"' + time + '"' + text.substring(own.end()));
    }
    if (inPlace && !chosen && options.pattern() == null) {
      return DocumentBuilder.extend(text);
    }
    // A free key displaces nothing, but a time that the user chose must beat the others.
    String key =
        Stream.of(shape.timeKey(), SHIPPER_TIME)
            .filter(free -> !chosen && !inPlace && !object.values().containsKey(free))
            .findFirst()
            .orElse(winner);
    // Of two members with one key the server takes the last, so the first needs another key.
    Value displaced = object.values().get(key);
    return DocumentBuilder.extend(text)
        .put(key + "_2", displaced == null ? null : displaced.text())
        .put(key, time);
  }
}
