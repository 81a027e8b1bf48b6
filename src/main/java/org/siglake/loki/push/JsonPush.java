package org.siglake.loki.push;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import org.siglake.bytes.ByteBuilder;
import org.siglake.errors.SiglakeException;
import org.siglake.ingest.TextRepair;
import org.siglake.ingest.redact.Redactor;
import org.siglake.json.JsonText;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Reads {@code {"streams": [{"stream": {...}, "values": [["ns", "line", {...}]]}]}}. */
final class JsonPush {
  private static final JsonFactory JSON = new JsonFactory();

  private final byte[] body;
  private final int offset;
  private final JsonParser json;
  private final StreamRows rows;

  private JsonPush(byte[] body, int start, int end, StreamRows rows) {
    this.body = body;
    this.offset = start;
    this.json = JSON.createParser(ObjectReadContext.empty(), body, start, end - start);
    this.rows = rows;
  }

  static void read(byte[] sent, TextRepair repair, Redactor redactor, StreamRows rows) {
    ByteBuilder body = new ByteBuilder().append(sent);
    repair.repairJson(body);
    JsonPush push = new JsonPush(body.array(), 0, body.length(), rows);
    try (JsonParser json = push.json) {
      push.readRequest();
      push.require(json.nextToken() == null, "one object, with nothing after it");
    } catch (JacksonException e) {
      throw SiglakeException.invalid("The body is not valid JSON: %s.", redactor.explain(e));
    }
  }

  private void readRequest() {
    require(json.nextToken() == JsonToken.START_OBJECT, "an object with \"streams\"");
    for (String key; (key = json.nextName()) != null; json.skipChildren()) {
      if (json.nextToken() != JsonToken.VALUE_NULL && key.equals("streams")) {
        require(json.isExpectedStartArrayToken(), "an array of streams");
        while (json.nextToken() != JsonToken.END_ARRAY) {
          readStream();
        }
      }
    }
  }

  private void readStream() {
    require(
        json.isExpectedStartObjectToken(), "a stream: an object with \"stream\" and \"values\"");
    boolean labelled = false;
    List<Runnable> waiting = new ArrayList<>();
    for (String key; (key = json.nextName()) != null; json.skipChildren()) {
      require(!key.equals("entries"), "\"values\", and no \"entries\"");
      if (json.nextToken() == JsonToken.VALUE_NULL) {
        continue;
      }
      if (key.equals("stream")) {
        Map<String, String> labels = new HashMap<>();
        readPairs(labels::put);
        rows.startStream(labels);
        labelled = true;
      } else if (key.equals("values") && labelled) {
        readValues();
      } else if (key.equals("values")) {
        int start = position();
        require(json.isExpectedStartArrayToken(), "an array of entries");
        json.skipChildren();
        int end = position() + 1;
        waiting.add(() -> new JsonPush(body, start, end, rows).readValuesAlone());
      }
    }
    if (!labelled) {
      rows.startStream(Map.of());
    }
    waiting.forEach(Runnable::run);
  }

  private void readValuesAlone() {
    try (json) {
      json.nextToken();
      readValues();
    }
  }

  private void readValues() {
    require(json.isExpectedStartArrayToken(), "an array of entries");
    while (json.nextToken() != JsonToken.END_ARRAY) {
      require(json.isExpectedStartArrayToken(), "an entry: an array of a time and a line");
      require(
          json.nextToken() == JsonToken.VALUE_STRING, "a time: a string of nanoseconds since 1970");
      Long nanos = Longs.tryParse(json.getString());
      require(nanos != null, "a time: a string of nanoseconds since 1970");
      require(json.nextToken() == JsonToken.VALUE_STRING, "a line: a string");
      int quote = position();
      // This checks the string, whose bytes are then taken as they are.
      json.nextToken();
      JsonText.unescape(
          body, quote + 1, JsonText.closingQuote(body, quote, body.length), rows.line());
      if (json.hasToken(JsonToken.START_OBJECT)) {
        readPairs(rows::addMetadata);
      }
      require(
          json.hasToken(JsonToken.END_ARRAY)
              || ((json.hasToken(JsonToken.END_OBJECT) || json.hasToken(JsonToken.VALUE_NULL))
                  && json.nextToken() == JsonToken.END_ARRAY),
          "an entry of a time, a line and perhaps an object of metadata");
      rows.endEntry(OptionalLong.of(requireNonNull(nanos)));
    }
  }

  /** A value that is no string is taken as its JSON. */
  private void readPairs(BiConsumer<String, String> taker) {
    require(json.isExpectedStartObjectToken(), "an object of labels");
    for (String name; (name = json.nextName()) != null; ) {
      if (json.nextToken().isStructStart()) {
        int start = position();
        json.skipChildren();
        taker.accept(name, new String(body, start, position() + 1 - start, UTF_8));
      } else {
        taker.accept(name, json.hasToken(JsonToken.VALUE_NULL) ? "" : json.getString());
      }
    }
  }

  private int position() {
    return offset + (int) json.currentTokenLocation().getByteOffset();
  }

  private void require(boolean isMet, String expected) {
    if (!isMet) {
      throw SiglakeException.invalid(
          "The body is not a push: at byte %d it should have %s.",
          Math.max(position(), 0), expected);
    }
  }
}
