package org.siglake.client.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.siglake.client.format.Destination;
import org.siglake.client.format.DocumentShape;
import org.siglake.client.format.RowSink;
import org.siglake.client.input.Input;
import org.siglake.client.time.TimeOptions;
import org.siglake.client.time.TimePattern;
import org.siglake.client.time.Times;
import org.siglake.mapping.DocMapping;
import org.siglake.mapping.FieldMapping;
import org.siglake.mapping.IndexConfig;
import org.siglake.mapping.IndexId;
import tools.jackson.databind.json.JsonMapper;

/** What became of a file of records that was imported into a new index. */
final class Imported implements RowSink, Destination.Index {
  static final RecordOptions NO_FLAGS = new RecordOptions(null, null, null, false);

  static final Instant NOW = Instant.parse("2025-06-01T00:00:00Z");

  static final TimeOptions NO_TIME_FLAGS = Times.options(null, null, null, NOW);

  final List<String> documents = new ArrayList<>();
  final List<String> notes = new ArrayList<>();
  private DocMapping mapping;

  static Imported of(String text) throws IOException {
    return of(text.getBytes(UTF_8), NO_TIME_FLAGS, NO_FLAGS);
  }

  static Imported of(String text, String timeFields, String timeFormat) throws IOException {
    TimeOptions time =
        new TimeOptions(
            timeFields == null ? List.of() : List.of(timeFields.split(",")),
            timeFormat == null ? null : new TimePattern(timeFormat),
            null,
            null,
            null,
            NO_TIME_FLAGS.clock());
    return of(text.getBytes(UTF_8), time, NO_FLAGS);
  }

  static Imported of(String text, RecordOptions options) throws IOException {
    return of(text.getBytes(UTF_8), NO_TIME_FLAGS, options);
  }

  static Imported of(byte[] file, TimeOptions time, RecordOptions options) throws IOException {
    Imported result = new Imported();
    try (Input input = Input.of(new ByteArrayInputStream(file), null)) {
      String head = input.head();
      RecordReader records =
          JsonRecords.recognises(head) ? new JsonRecords() : new CsvRecords(head, options);
      result.notes.addAll(
          new RecordImport(input, records, time, options)
              .send(new Destination(result, "file", result)));
    }
    return result;
  }

  /** The fields between the two of the time, as in {@code host text, status long}. */
  String fields() {
    List<FieldMapping> fields = mapping.fieldMappings();
    return fields.subList(1, fields.size() - 1).stream()
        .map(field -> field.name() + " " + field.type())
        .collect(joining(", "));
  }

  List<String> column(String key) {
    return documents.stream()
        .map(json -> JsonMapper.shared().readTree(json).path(key).asString(null))
        .toList();
  }

  @Override
  public Optional<DocumentShape> find() {
    return Optional.empty();
  }

  @Override
  public DocumentShape findOrCreate(DocMapping proposed) {
    mapping = proposed;
    return new DocumentShape(new IndexConfig(new IndexId("new"), proposed, null, null));
  }

  @Override
  public void send(long line, String document) {
    documents.add(document);
  }

  @Override
  public void refuse(long line, String reason) {
    throw new AssertionError(reason);
  }
}
