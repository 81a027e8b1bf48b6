package org.siglake.client.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.siglake.client.input.Line;
import org.siglake.client.time.TimeOptions;
import org.siglake.client.time.Timeline;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.IndexConfig;
import tools.jackson.databind.json.JsonMapper;

/** What became of a log's lines, read in Paris in 2024. */
record Converted(Map<Long, String> documents, Map<Long, String> refusals, List<String> notes)
    implements RowSink {
  static final Instant NOW = Instant.parse("2025-06-01T00:00:00Z");

  static Converted of(String log) throws IOException {
    return of(BuiltInTables.EVENTS, log);
  }

  static Converted of(IndexConfig index, String log) throws IOException {
    return of(index, TimeOptions.NONE, log);
  }

  static Converted of(IndexConfig index, TimeOptions time, String log) throws IOException {
    List<Line> lines = new ArrayList<>();
    log.lines().forEach(text -> lines.add(new Line(lines.size() + 1, text)));
    Converted result = new Converted(new TreeMap<>(), new TreeMap<>(), new ArrayList<>());
    Destination destination =
        new Destination(new Existing(new DocumentShape(index)), "app.log", result);
    Timeline timeline = new Timeline(ZoneId.of("Europe/Paris"), 2024, NOW);
    LogFormat format =
        JsonLog.recognises(lines)
            ? new JsonLog(lines, time, destination, timeline)
            : new TextLog(lines, time, destination, timeline);
    lines.forEach(format::accept);
    format.finish();
    result.notes.addAll(format.notes());
    return result;
  }

  /** An index whose time is in {@code at}, with more fields given as JSON. */
  static IndexConfig index(String mode, String fields) {
    String json =
        """
        {"index_id": "own", "doc_mapping": {"mode": "%s", "timestamp_field": "at",
         "field_mappings": [{"name": "at", "type": "datetime", "required": true}, %s]}}
        """;
    return ConfigJson.read(json.formatted(mode, fields).getBytes(UTF_8), IndexConfig.class);
  }

  /** The value of a key in each document. */
  List<String> column(String key) {
    return documents.values().stream()
        .map(json -> JsonMapper.shared().readTree(json).path(key).asString(null))
        .toList();
  }

  @Override
  public void send(long line, String document) {
    documents.put(line, document);
  }

  @Override
  public void refuse(long line, String reason) {
    refusals.put(line, reason);
  }

  private record Existing(DocumentShape shape) implements Destination.Index {
    @Override
    public Optional<DocumentShape> find() {
      return Optional.of(shape);
    }

    @Override
    public DocumentShape findOrCreate(DocMapping proposed) {
      return shape;
    }
  }
}
