package org.siglake.client.container;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.siglake.client.format.DocumentBuilder;
import org.siglake.client.format.JsonScanner;
import org.siglake.client.input.Line;
import org.siglake.client.input.LineSource;
import org.siglake.client.input.TextReader;
import org.siglake.client.records.JsonRecords;
import org.siglake.mapping.sender.SenderKeys;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamContext;

/**
 * The items of a list that JSON objects wrap, as CloudTrail's and CloudWatch's do, each as a line.
 */
final class JsonItems implements LineSource {
  private static final int DEEPEST_KEY = 5;

  /** Search hits and journald's entries, as an array or with several lines each. */
  private static final Pattern BARE = Pattern.compile("(/0)?/(_source|__REALTIME_TIMESTAMP)");

  private static final Pattern KNOWN =
      Pattern.compile("(?:/0(?=/resource))?(/Records|/logEvents|/resource(Logs|Spans|Metrics))\\[");
  private static final String TIME_KEY = "(?:@t|ts|[^/]+At|(?i:[^/]*(?:time|timestamp|date|_at)))";
  private static final Pattern OWN_TIME = Pattern.compile("/" + TIME_KEY);
  private static final Pattern TIMED =
      Pattern.compile("((?:/[^/\\d][^/]*){1,2})/0/(?:_source|" + TIME_KEY + ")");

  /** The lists of an export, which may have a time of its own. */
  private static final Pattern OF_ROWS =
      Pattern.compile("(?i).*/(events|logs|records|entries|data|value|results)");

  private final TextReader text;
  private final JsonParser parser;
  private final String list;
  private Map<String, String> beside = new LinkedHashMap<>();
  private boolean inList;
  private boolean hadList;

  JsonItems(TextReader text, String list) {
    this.text = text;
    this.parser = JsonScanner.LENIENT.createParser(ObjectReadContext.empty(), text);
    this.list = list;
  }

  /**
   * The pointer to the list in the first value, which is empty if the items are not wrapped. An
   * object with a time or a text of its own is a record, unless it is alone and has a list of rows.
   */
  static Optional<String> listIn(String head) {
    Set<String> keys = keysOfFirstValue(head);
    boolean spread = JsonRecords.recognises(head);
    if (spread && keys.stream().anyMatch(BARE.asMatchPredicate())) {
      return Optional.of("");
    }
    boolean record =
        keys.contains("/_source")
            || keys.stream().anyMatch(OWN_TIME.asMatchPredicate())
            || SenderKeys.TEXT.stream().anyMatch(key -> keys.contains("/" + key.path()));
    boolean alone = spread || head.strip().lines().limit(2).count() == 1;
    return firstMatch(keys, KNOWN)
        .map(name -> name.replaceAll("Spans|Metrics", "Logs"))
        .or(() -> firstMatch(keys, TIMED))
        .filter(
            list ->
                !record || (alone && !list.startsWith("/_") && OF_ROWS.matcher(list).matches()));
  }

  private static Optional<String> firstMatch(Set<String> keys, Pattern pattern) {
    return keys.stream()
        .map(pattern::matcher)
        .filter(Matcher::matches)
        .map(key -> key.group(1))
        .findFirst();
  }

  /** As pointers. That of an array comes again with a bracket. */
  private static Set<String> keysOfFirstValue(String head) {
    Set<String> keys = new LinkedHashSet<>();
    try (JsonParser parser = JsonScanner.LENIENT.createParser(ObjectReadContext.empty(), head)) {
      for (JsonToken token;
          (token = parser.nextToken()) != null && !parser.streamReadContext().inRoot(); ) {
        TokenStreamContext place = parser.streamReadContext();
        if ((token == JsonToken.PROPERTY_NAME || token == JsonToken.START_ARRAY)
            && place.getNestingDepth() <= DEEPEST_KEY) {
          keys.add(place.pathAsPointer() + (token == JsonToken.START_ARRAY ? "[" : ""));
        }
      }
      return keys;
    } catch (JacksonException endOfHead) {
      return keys;
    }
  }

  @Override
  public @Nullable Line next() throws IOException {
    try {
      for (JsonToken token; (token = parser.nextToken()) != null; ) {
        text.startRow();
        int line = parser.currentTokenLocation().getLineNr();
        if (inList
            ? token != JsonToken.END_ARRAY
            : list.isEmpty() && token == JsonToken.START_OBJECT) {
          return Line.of(line, JsonScanner.copy(parser), Line.Envelope.of(null, beside));
        }
        TokenStreamContext place = parser.streamReadContext();
        inList =
            token == JsonToken.START_ARRAY
                && place.pathAsPointer().toString().replaceFirst("^/\\d+", "").equals(list);
        if (place.inRoot() && !hadList) {
          return Line.refused(
              line, "It has no list at %s, as the first object has.".formatted(list));
        } else if (place.inRoot()) {
          beside = new LinkedHashMap<>();
        } else if (token == JsonToken.VALUE_STRING && place.getNestingDepth() == 1) {
          beside.put(parser.currentName(), DocumentBuilder.string(parser.getString()));
        }
        hadList = inList || (hadList && !place.inRoot());
      }
      return null;
    } catch (JacksonException e) {
      throw JsonScanner.explain(e);
    }
  }
}
