package org.siglake.client.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.siglake.client.container.Containers;
import org.siglake.client.input.Input;
import org.siglake.client.time.TimeOptions;
import org.siglake.client.time.TimePattern;
import org.siglake.mapping.BuiltInTables;
import org.siglake.mapping.ConfigJson;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.IndexConfig;
import tools.jackson.databind.json.JsonMapper;

/** What became of a log's lines, read in Paris in 2024. */
public record Converted(
    List<String> documents, List<Long> lines, Map<Long, String> refusals, List<String> notes)
    implements RowSink {
  static final Instant NOW = Instant.parse("2025-06-01T00:00:00Z");

  public static Converted of(String log) throws IOException {
    return of(BuiltInTables.EVENTS, log);
  }

  static Converted of(IndexConfig index, String log) throws IOException {
    return of(index, time(List.of(), null), log);
  }

  static Converted of(IndexConfig index, TimeOptions time, String log) throws IOException {
    Converted result =
        new Converted(new ArrayList<>(), new ArrayList<>(), new TreeMap<>(), new ArrayList<>());
    try (Input input = Input.of(new ByteArrayInputStream(log.getBytes(UTF_8)), null)) {
      new LogImport(Containers.open(input, result.notes::add), null, time)
          .send(
              new Destination(new Existing(new DocumentShape(index)), "app.log", result),
              result.notes::add);
    }
    return result;
  }

  static TimeOptions time(List<String> fields, String pattern) {
    return new TimeOptions(
        fields,
        pattern == null ? null : new TimePattern(pattern),
        null,
        ZoneId.of("Europe/Paris"),
        2024,
        Clock.fixed(NOW, ZoneOffset.UTC));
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

  /** The value of a key in each document, in the order of the lines. */
  public List<String> column(String key) {
    return IntStream.range(0, documents.size())
        .boxed()
        .sorted(Comparator.comparing(lines::get))
        .map(i -> JsonMapper.shared().readTree(documents.get(i)).path(key))
        .map(value -> value.isContainer() ? value.toString() : value.asString(null))
        .toList();
  }

  @Override
  public void send(long line, String document) {
    lines.add(line);
    documents.add(document);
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
