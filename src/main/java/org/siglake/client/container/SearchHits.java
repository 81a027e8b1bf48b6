package org.siglake.client.container;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.siglake.client.format.DocumentBuilder;
import org.siglake.client.format.JsonScanner;
import org.siglake.client.input.Line;
import org.siglake.client.input.LineSource;
import tools.jackson.core.JacksonException;

/** The documents of Elasticsearch, as elasticdump and a search give them. */
record SearchHits(LineSource lines) implements LineSource {
  private static final JsonScanner SCANNER = new JsonScanner(List.of("_source", "_index", "_id"));

  static boolean isHit(String line) {
    return line.contains("\"_source\"") && members(line).containsKey("_source");
  }

  @Override
  public @Nullable Line next() throws IOException {
    Line line = lines.next();
    Map<String, JsonScanner.Value> hit = members(line == null ? "" : line.text());
    JsonScanner.Value source = hit.remove("_source");
    if (line == null || source == null) {
      return line;
    }
    Map<String, String> fields = new TreeMap<>();
    hit.forEach(
        (key, value) ->
            fields.put("elasticsearch." + key.substring(1), DocumentBuilder.string(value.text())));
    return Line.of(line.number(), source.text(), Line.Envelope.of(null, fields));
  }

  private static Map<String, JsonScanner.Value> members(String line) {
    try {
      return SCANNER.scan(line);
    } catch (JacksonException refusedLater) {
      return new HashMap<>();
    }
  }
}
